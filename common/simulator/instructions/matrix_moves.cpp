// ldmatrix, stmatrix and movmatrix. Each moves 8 x 8 matrices of 16-bit elements. A register holds one
// matrix, with two neighbours of a row in each lane, and four lanes to a row.
#include <cstring>

#include "instruction_set.hpp"

namespace ladder::simulator {
namespace {

constexpr unsigned side = 8, row_bytes = 16;

// In this order the elements are those of the register's lanes, one after another.
using Matrix = std::array<std::array<uint16_t, side>, side>;

Matrix transposed(const Matrix& matrix) {
  Matrix result;
  for (unsigned row = 0; row < side; ++row)
    for (unsigned column = 0; column < side; ++column) result[column][row] = matrix[row][column];
  return result;
}

Matrix read_matrix(const Warp& warp, Register reg) {
  Matrix matrix;
  std::memcpy(&matrix, warp.words<uint32_t>(reg), sizeof matrix);
  return matrix;
}

void write_matrix(Warp& warp, Register reg, const Matrix& matrix) {
  std::memcpy(warp.words<uint32_t>(reg), &matrix, sizeof matrix);
}

void take_move_shape(Decoder& d) {
  d.ignore({"sync", "aligned"});
  d.take_one({"m8n8"});
  d.take_one({"b16"});
}

// Lane i gives the address of row i % 8 of matrix i / 8.
void load_or_store(Decoder& d) {
  take_move_shape(d);
  const bool is_load = d.opcode() == "ldmatrix", transposes = d.take("trans");
  const unsigned count = d.take_one({"x1", "x2", "x4"})[1] - '0';
  const AddressOperand address = d.address(is_load ? 1 : 0, take_shared(d));
  const std::vector<Register> registers =
      is_load ? d.destinations(d.operand(0), count, ptx::b32) : d.sources(d.operand(1), count, ptx::b32);
  d.emit(
      [=](Warp& warp) {
        Lanes<std::byte*> rows;
        for (unsigned lane = 0; lane < count * side; ++lane)
          rows[lane] = locate(warp, lane, address.generic(warp, lane), row_bytes, row_bytes,
                              is_load ? Access::read : Access::write);
        for (unsigned i = 0; i < count; ++i) {
          Matrix matrix = read_matrix(warp, registers[i]);
          if (is_load)
            for (unsigned row = 0; row < side; ++row)
              std::memcpy(&matrix[row], rows[i * side + row], row_bytes);
          if (transposes) matrix = transposed(matrix);
          if (is_load)
            write_matrix(warp, registers[i], matrix);
          else
            for (unsigned row = 0; row < side; ++row)
              std::memcpy(rows[i * side + row], &matrix[row], row_bytes);
        }
      },
      Flow::whole_warp);
}

void transpose(Decoder& d) {
  take_move_shape(d);
  d.take_one({"trans"});
  d.emit([result = d.destination<uint32_t>(0), source = d.source<uint32_t>(1)](
             Warp& warp) { write_matrix(warp, result, transposed(read_matrix(warp, source))); },
         Flow::whole_warp);
}

}  // namespace

void add_matrix_moves(InstructionSet& set) {
  set.any.insert({{"ldmatrix", load_or_store}, {"stmatrix", load_or_store}, {"movmatrix", transpose}});
}

}  // namespace ladder::simulator
