#include "fragment.hpp"

#include <cstring>

namespace ladder::simulator {
namespace {

constexpr unsigned tile_rows = 8, lanes_per_row = 4;

template <class Element, class Convert>
void unpack_each(const PackedMatrix& matrix, std::span<double> values, Convert convert) {
  const auto* elements = reinterpret_cast<const Element*>(matrix.data());
  std::transform(elements, elements + values.size(), values.begin(), convert);
}

template <class Element, class Convert>
void pack_each(std::span<const double> values, PackedMatrix& matrix, Convert convert) {
  std::ranges::transform(values, reinterpret_cast<Element*>(matrix.data()), convert);
}

void unpack_nibbles(const PackedMatrix& matrix, std::span<double> values, bool is_signed) {
  for (size_t i = 0; i < values.size(); ++i) {
    const int nibble = std::to_integer<int>(matrix[i / 2]) >> i % 2 * 4 & 15;
    values[i] = is_signed && nibble >= 8 ? nibble - 16 : nibble;
  }
}

}  // namespace

ElementType::ElementType(const Decoder& decoder, ptx::Type type) : type_(type) {
  const bool is_known_integer = type.bits == 4 || type.bits == 8 || type == "s32";
  if (type.is_pair() || !(type.is_float() || is_known_integer)) decoder.refuse();
  if (type.is_float() && type != "f64") format_ = format_of(decoder, type);
}

void ElementType::decode(const PackedMatrix& matrix, std::span<double> values) const {
  constexpr std::identity as_is;
  const auto narrow_float = [format = format_](uint32_t element) { return format.decode(element); };
  if (bits() == 64) {
    unpack_each<double>(matrix, values, as_is);
  } else if (bits() == 32 && type_.is_float()) {
    const uint32_t counted = type_ == "tf32" ? ~0x1fffu : ~0u;  // Of a tf32, the low 13 bits do not count.
    unpack_each<uint32_t>(matrix, values, [=](uint32_t word) { return from_word<float>(word & counted); });
  } else if (bits() == 32) {
    unpack_each<int32_t>(matrix, values, as_is);
  } else if (bits() == 16) {
    unpack_each<uint16_t>(matrix, values, narrow_float);
  } else if (bits() == 4) {
    unpack_nibbles(matrix, values, type_.is_signed());
  } else if (type_.is_float()) {
    unpack_each<uint8_t>(matrix, values, narrow_float);
  } else if (type_.is_signed()) {
    unpack_each<int8_t>(matrix, values, as_is);
  } else {
    unpack_each<uint8_t>(matrix, values, as_is);
  }
}

void ElementType::encode(std::span<const double> values, PackedMatrix& matrix) const {
  constexpr uint64_t beyond_a_float = (uint64_t{1} << 29) - 1;
  if (bits() == 64)
    pack_each<double>(values, matrix, std::identity());
  else if (bits() == 16)
    pack_each<uint16_t>(values, matrix, [format = format_](double value) { return format.encode(value); });
  else if (type_.is_float())
    pack_each<uint32_t>(values, matrix, [](double value) {
      return to_word(static_cast<float>(from_word<double>(to_word(value) & ~beyond_a_float)));
    });
  else
    pack_each<uint32_t>(values, matrix, [](double value) { return static_cast<int64_t>(value); });
}

// The matrix is cut into tiles of 8 rows, which are numbered down the columns. In a tile, four lanes share a
// row, and each has a run of neighbours: a register's worth of a factor, or two elements of an accumulator.
Fragment::Fragment(Decoder& decoder, const ptx::Operand& operand, bool is_result, Role role, ptx::Type type,
                   unsigned rows, unsigned columns, unsigned registers)
    : element_(decoder, type), size_(rows * columns), row_bytes_(columns * type.bits / 8) {
  const unsigned per_register = std::max(32 / type.bits, 1u), run = role == Role::factor ? per_register : 2;
  const unsigned tile_columns = lanes_per_row * run;
  if (size_ == 0 || size_ > max_fragment_size || rows % tile_rows != 0 || columns % tile_columns != 0 ||
      per_register > run)
    decoder.refuse();
  registers_per_tile_ = run / per_register;
  for (unsigned left = 0; left < columns; left += tile_columns)
    for (unsigned top = 0; top < rows; top += tile_rows)
      corners_.push_back(top * row_bytes_ + left * type.bits / 8);

  registers = std::max(registers, size_ / warp_size / per_register);
  const ptx::Type word = type.bits == 64 ? ptx::b64 : ptx::b32;
  registers_ =
      is_result ? decoder.destinations(operand, registers, word) : decoder.sources(operand, registers, word);
}

// Calls `visit(words, offset)` for each row of each tile. `words` has a pointer to the row's four lanes for
// each of the tile's registers. In the packed matrix their words take turns, from `offset` on.
template <class Visit>
void Fragment::for_each_tile_row(const Warp& warp, size_t registers, Visit visit) const {
  const auto visit_all = [&]<class T, size_t count>(std::array<T*, count> words) {
    for (size_t tile = 0; tile < registers / count; ++tile) {
      for (size_t i = 0; i < count; ++i) words[i] = warp.words<T>(registers_[tile * count + i]);
      const unsigned corner = corners_[tile < corners_.size() ? tile : tile % corners_.size()],
                     pitch = row_bytes_;
      for (unsigned row = 0; row < tile_rows; ++row) {
        visit(words, corner + row * pitch);
        for (T*& lanes : words) lanes += lanes_per_row;
      }
    }
  };
  const auto with_word = [&]<class T>(T) {
    registers_per_tile_ == 1 ? visit_all(std::array<T*, 1>{}) : visit_all(std::array<T*, 2>{});
  };
  element_.bits() == 64 ? with_word(uint64_t{}) : with_word(uint32_t{});
}

void Fragment::read_packed(const Warp& warp, PackedMatrix& matrix) const {
  const auto interleave = [&]<class T, size_t count>(std::array<T*, count> words, unsigned offset) {
    std::array<T, lanes_per_row * count> row;
#pragma GCC unroll 8
    for (size_t i = 0; i < row.size(); ++i) row[i] = words[i % count][i / count];
    std::memcpy(&matrix[offset], &row, sizeof row);
  };
  for_each_tile_row(warp, corners_.size() * registers_per_tile_, interleave);
}

void Fragment::write_packed(Warp& warp, const PackedMatrix& matrix) const {
  const auto deal_out = [&]<class T, size_t count>(std::array<T*, count> words, unsigned offset) {
    std::array<T, lanes_per_row * count> row;
    std::memcpy(&row, &matrix[offset], sizeof row);
#pragma GCC unroll 8
    for (size_t i = 0; i < row.size(); ++i)
      words[i / lanes_per_row][i % lanes_per_row] = row[i % lanes_per_row * count + i / lanes_per_row];
  };
  for_each_tile_row(warp, registers_.size(), deal_out);
}

void Fragment::read(const Warp& warp, double* matrix) const {
  PackedMatrix packed;
  read_packed(warp, packed);
  element_.decode(packed, {matrix, size_});
}

void Fragment::write(Warp& warp, const double* matrix) const {
  PackedMatrix packed;
  element_.encode({matrix, size_}, packed);
  write_packed(warp, packed);
}

}  // namespace ladder::simulator
