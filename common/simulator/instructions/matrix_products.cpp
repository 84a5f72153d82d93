// The tensor cores' products, D = A B + C: mma and wmma for a warp, and wgmma for a warpgroup of four.
#include <cstdio>
#include <cstring>

#include "barriers.hpp"
#include "bulk_copies.hpp"
#include "fragment.hpp"
#include "instruction_set.hpp"
#include "machine/block.hpp"

namespace ladder::simulator {
namespace {

using enum Fragment::Role;

constexpr unsigned max_depth = 64;

struct Shape {
  unsigned m = 0, n = 0, k = 0;
};

Shape take_shape(Decoder& d) {
  Shape shape;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): each number has at most three digits
  if (std::sscanf(std::string(d.take_starting("m")).c_str(), "m%3un%3uk%3u", &shape.m, &shape.n, &shape.k) !=
          3 ||
      shape.k > max_depth)
    d.refuse("it needs a shape such as .m16n8k16");
  return shape;
}

// Eight doubles, which the host keeps in vector registers.
constexpr unsigned row_length = 8;
using Row [[gnu::vector_size(row_length * sizeof(double)), gnu::aligned(sizeof(double))]] = double;

// Transposes 8 x 8 doubles, whose rows are `pitch` apart. Three perfect shuffles of the rows do that.
void transpose_square(const double* square, size_t pitch, Row* result) {
  Row rows[row_length];
#pragma GCC unroll 8
  for (unsigned i = 0; i < row_length; ++i) rows[i] = *reinterpret_cast<const Row*>(square + i * pitch);
#pragma GCC unroll 3
  for (unsigned pass = 0; pass < 3; ++pass) {
#pragma GCC unroll 4
    for (unsigned i = 0; i < row_length / 2; ++i) {
      const Row x = rows[i], y = rows[i + row_length / 2];
      result[2 * i] = Row{x[0], y[0], x[1], y[1], x[2], y[2], x[3], y[3]};
      result[2 * i + 1] = Row{x[4], y[4], x[5], y[5], x[6], y[6], x[7], y[7]};
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < row_length; ++i) rows[i] = result[i];
  }
}

// The operands of one product, as doubles. B is held as its transpose, N x K.
struct Product {
  alignas(64) std::array<double, max_fragment_size> a, c;
  alignas(64) std::array<double, 2 * max_fragment_size + row_length> b;  // Squares read past a K of 4.

  // It sums four Rows at a time, so that each multiplication need not wait for the one before.
  void add_to_c(Shape shape) {
    constexpr unsigned height = 4;
    for (size_t left = 0; left < shape.n; left += row_length) {
      Row rows_of_b[max_depth];  // eight columns of each
      for (size_t k = 0; k < shape.k; k += row_length)
        transpose_square(&b[left * shape.k + k], shape.k, &rows_of_b[k]);
      for (size_t top = 0; top < shape.m; top += height) {
        const auto row_of_c = [&](size_t i) {
          return reinterpret_cast<Row*>(&c[(top + i) * shape.n + left]);
        };
        Row sums[height] = {*row_of_c(0), *row_of_c(1), *row_of_c(2), *row_of_c(3)};
        for (size_t k = 0; k < shape.k; ++k) {
#pragma GCC unroll 4
          for (size_t i = 0; i < height; ++i) {
            const double scale = a[(top + i) * shape.k + k];
            Row sum;
#pragma GCC unroll 8
            for (unsigned j = 0; j < row_length; ++j) sum[j] = std::fma(scale, rows_of_b[k][j], sums[i][j]);
            sums[i] = sum;
          }
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < height; ++i) *row_of_c(i) = sums[i];
      }
    }
  }

  void store(Warp& warp, const Fragment& result, bool saturates) {
    if (saturates)
      for (unsigned i = 0; i < result.size(); ++i) c[i] = std::clamp<double>(c[i], INT32_MIN, INT32_MAX);
    result.write(warp, c.data());
  }
};

// wmma's fragments of halves always have eight registers, although fewer hold the matrix.
unsigned wmma_registers(ptx::Type factor_type) { return factor_type == "f16" ? 8 : 0; }

void emit_product(Decoder& d, Shape shape, const std::array<ptx::Type, 4>& types, unsigned factor_registers) {
  const Fragment result(d, d.operand(0), true, accumulator, types[0], shape.m, shape.n);
  const Fragment a(d, d.operand(1), false, factor, types[1], shape.m, shape.k, factor_registers);
  const Fragment b(d, d.operand(2), false, factor, types[2], shape.n, shape.k, factor_registers);
  const Fragment c(d, d.operand(3), false, accumulator, types[3], shape.m, shape.n);
  d.emit(
      [=, saturates = d.take("satfinite") && types[0] == "s32"](Warp& warp) {
        Product product;
        a.read(warp, product.a.data());
        b.read(warp, product.b.data());
        c.read(warp, product.c.data());
        product.add_to_c(shape);
        product.store(warp, result, saturates);
      },
      Flow::whole_warp);
}

void mma(Decoder& d) {
  d.ignore({"sync", "aligned", "rn"});
  const Shape shape = take_shape(d);
  if (d.take_one({"row", "col"}) != "row" || d.take_one({"row", "col"}) != "col") d.refuse();
  emit_product(d, shape, {d.take_type(), d.take_type(), d.take_type(), d.take_type()}, 0);
}

// The loads have already put the elements in their places, so the layouts no longer matter. With factors of
// halves, only the types of D and C are given.
void wmma_product(Decoder& d) {
  d.ignore({"row", "col", "rn"});
  const Shape shape = take_shape(d);
  const ptx::Type first = d.take_type(), second = d.take_type(), half = *ptx::type_named("f16");
  if (second == "f16" || second == "f32")
    return emit_product(d, shape, {first, half, half, second}, wmma_registers(half));
  emit_product(d, shape, {first, second, d.take_type(), d.take_type()}, 0);
}

void transpose(const PackedMatrix& from, unsigned rows, unsigned columns, unsigned bytes, PackedMatrix& to) {
  const auto move_each = [&]<class T>(T) {
    const auto* source = reinterpret_cast<const T*>(from.data());
    auto* target = reinterpret_cast<T*>(to.data());
    for (unsigned row = 0; row < rows; ++row)
      for (unsigned column = 0; column < columns; ++column) target[column * rows + row] = *source++;
  };
  if (bytes == 1) move_each(uint8_t{});
  if (bytes == 2) move_each(uint16_t{});
  if (bytes == 4) move_each(uint32_t{});
  if (bytes == 8) move_each(uint64_t{});
}

// In memory the matrix is a series of lines, which are rows or columns, and are `stride` elements apart.
void wmma_load_or_store(Decoder& d, bool is_load) {
  const std::string_view name = d.take_one({"a", "b", "c", "d"});
  const bool lines_are_rows = (d.take_one({"row", "col"}) == "row") != (name == "b");
  const Shape shape = take_shape(d);
  const ptx::Type type = d.take_type();
  const bool is_factor = name == "a" || name == "b";
  const unsigned rows = name == "b" ? shape.n : shape.m, columns = is_factor ? shape.k : shape.n;
  if (type.bits < 8) d.refuse();
  const Fragment fragment(d, d.operand(is_load ? 0 : 1), is_load, is_factor ? factor : accumulator, type,
                          rows, columns, is_factor ? wmma_registers(type) : 0);
  const AddressOperand address = d.address(is_load ? 1 : 0, take_shared(d));
  const unsigned lines = lines_are_rows ? rows : columns, length = lines_are_rows ? columns : rows,
                 bytes = type.bits / 8;
  const Register stride = d.operand_count() > 2 ? d.source<uint32_t>(2) : d.constant(length, ptx::b32);
  // A GPU moves two neighbours of an accumulator's row at once, and a word or more of a factor.
  const unsigned alignment = is_factor ? std::max(bytes, 4u) : lines_are_rows ? 2 * bytes : bytes;

  d.emit(
      [=](Warp& warp) {
        const unsigned lane = first_lane(warp.active());
        const Address start = address.generic(warp, lane),
                      pitch = uint64_t{warp.read<uint32_t>(stride)[lane]} * bytes;
        PackedMatrix by_rows, by_columns;
        PackedMatrix& by_lines = lines_are_rows ? by_rows : by_columns;
        if (!is_load) {
          fragment.read_packed(warp, by_rows);
          if (!lines_are_rows) transpose(by_rows, rows, columns, bytes, by_columns);
        }
        for (unsigned line = 0, size = length * bytes; line < lines; ++line) {
          std::byte* data = locate(warp, lane, start + line * pitch, size, alignment,
                                   is_load ? Access::read : Access::write);
          std::byte* packed = &by_lines[line * size];
          std::memcpy(is_load ? packed : data, is_load ? data : packed, size);
        }
        if (is_load) {
          if (!lines_are_rows) transpose(by_columns, lines, length, bytes, by_rows);
          fragment.write_packed(warp, by_rows);
        }
      },
      Flow::whole_warp);
}

void wmma(Decoder& d) {
  d.ignore({"sync", "aligned"});
  const std::string_view kind = d.take_one({"load", "store", "mma"});
  kind == "mma" ? wmma_product(d) : wmma_load_or_store(d, kind == "load");
}

// One of wgmma's factors in shared memory. A descriptor gives its start, two strides and its swizzle. It is
// made of core matrices: eight pieces of 16 bytes, which run along K unless the factor is transposed.
struct SharedFactor {
  Register descriptor;
  ElementType element;
  bool is_transposed;

  void read(Warp& warp, unsigned first_row, unsigned rows, unsigned depth, double* matrix) const {
    const unsigned lane = first_lane(warp.active()), bytes = element.bits() / 8, per_piece = 16 / bytes;
    const uint64_t fields = warp.read<uint64_t>(descriptor)[lane];
    const auto field = [&](unsigned shift) { return static_cast<uint32_t>(fields >> shift & 0x3fff) << 4; };
    const uint32_t start = field(0), leading = field(16), stride = field(32);
    const uint32_t swizzle = std::array{0, 128, 64, 32}[fields >> 62], width = std::max(swizzle, 16u);
    // A line is a row, or a step along K if transposed. These lead to the next `width` bytes of it, and 8
    // lines on.
    const bool are_swapped = is_transposed && swizzle == 0;
    const uint32_t along = are_swapped ? stride : leading, across = are_swapped ? leading : stride;

    PackedMatrix packed;
    for (unsigned row = 0; row < rows; row += is_transposed ? per_piece : 1) {
      for (unsigned k = 0; k < depth; k += is_transposed ? 1 : per_piece) {
        const uint32_t line = is_transposed ? k : first_row + row,
                       at = (is_transposed ? first_row + row : k) * bytes;
        const uint32_t address =
            start + line / 8 * across + line % 8 * width + at / width * along + at % width;
        const std::byte* piece =
            locate(warp, lane, generic_from_shared(swizzled(address, swizzle)), 16, 16, Access::read);
        std::byte* first = &packed[(row * depth + k) * bytes];
        if (is_transposed)  // Only elements of 2 bytes can be.
          for (unsigned i = 0; i < per_piece; ++i) std::memcpy(first + i * depth * 2, piece + i * 2, 2);
        else
          std::memcpy(first, piece, 16);
      }
    }
    element.decode(packed, {matrix, size_t{rows} * depth});
  }
};

// Each of the four warps computes its own 16 rows, at once. The operands after B say whether to add to D,
// give the signs of A and B, and say which of the factors in shared memory are transposed.
void wgmma_product(Decoder& d) {
  constexpr unsigned rows = 16;
  const Shape whole = take_shape(d), shape{rows, whole.n, whole.k};
  const ptx::Type sum_type = d.take_type(), a_type = d.take_type(), b_type = d.take_type();
  if (whole.m != 4 * rows || whole.k * a_type.bits != 256 || a_type.bits != b_type.bits || a_type.bits < 8)
    d.refuse();
  const bool is_a_in_registers = d.operand(1).kind == ptx::Operand::Kind::vector,
             can_transpose = a_type.bits == 16;
  const double sign = a_type.is_float() && d.literal(4) != d.literal(5) ? -1 : 1;

  const Fragment sums(d, d.operand(0), true, accumulator, sum_type, rows, shape.n);
  std::optional<Fragment> a_in_registers;
  std::optional<SharedFactor> a_in_memory;
  if (is_a_in_registers)
    a_in_registers.emplace(d, d.operand(1), false, factor, a_type, rows, shape.k);
  else
    a_in_memory = {d.source<uint64_t>(1), {d, a_type}, can_transpose && d.literal(6) != 0};
  const SharedFactor b{
      d.source<uint64_t>(2), {d, b_type}, can_transpose && d.literal(is_a_in_registers ? 6 : 7) != 0};

  d.emit(
      [=, adds = d.source<bool>(3), saturates = d.take("satfinite")](Warp& warp) {
        Product product;
        if (a_in_registers)
          a_in_registers->read(warp, product.a.data());
        else
          a_in_memory->read(warp, warp.index() % 4 * rows, rows, shape.k, product.a.data());
        for (unsigned i = 0; i < rows * shape.k; ++i) product.a[i] *= sign;
        b.read(warp, 0, shape.n, shape.k, product.b.data());
        if (warp.read<bool>(adds)[first_lane(warp.active())])
          sums.read(warp, product.c.data());
        else
          std::fill_n(product.c.begin(), sums.size(), 0);
        product.add_to_c(shape);
        product.store(warp, sums, saturates);
      },
      Flow::whole_warp);
}

void wgmma(Decoder& d) {
  d.ignore({"sync", "aligned"});
  const std::string_view kind = d.take_one({"mma_async", "fence", "commit_group", "wait_group"});
  if (kind == "mma_async") return wgmma_product(d);
  if (kind != "wait_group") return;
  // After a wait, one thread may hand the tiles back for the whole warpgroup. So all four warps must be done
  // with them.
  d.literal(0);
  d.emit([](Warp& warp) { wait_at_barrier(warp, Block::first_warpgroup_barrier + warp.index() / 4, 4); },
         Flow::may_wait);
}

}  // namespace

void add_matrix_products(InstructionSet& set) {
  set.any.insert({{"mma", mma}, {"wmma", wmma}, {"wgmma", wgmma}});
}

}  // namespace ladder::simulator
