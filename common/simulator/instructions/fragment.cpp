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
    const int pair = std::to_integer<int>(matrix[i / 2]), nibble = i % 2 == 0 ? pair & 15 : pair >> 4;
    values[i] = is_signed && nibble >= 8 ? nibble - 16 : nibble;
  }
}

// One row of a tile lies in four lanes of one register, or of two. With two, p and q, the matrix has
// p[0] q[0] p[1] q[1] p[2] q[2] p[3] q[3].
template <class T, unsigned registers>
struct TileRow {
  static constexpr unsigned length = lanes_per_row * registers;
  std::array<T*, registers> lanes;

  void copy_to(std::byte* matrix) const {
    std::array<T, length> row;
#pragma GCC unroll 8
    for (unsigned i = 0; i < length; ++i) row[i] = lanes[i % registers][i / registers];
    std::memcpy(matrix, &row, sizeof row);
  }

  void copy_from(const std::byte* matrix) const {
    std::array<T, length> row;
    std::memcpy(&row, matrix, sizeof row);
#pragma GCC unroll 2
    for (unsigned reg = 0; reg < registers; ++reg) {
#pragma GCC unroll 4
      for (unsigned lane = 0; lane < lanes_per_row; ++lane) lanes[reg][lane] = row[lane * registers + reg];
    }
  }
};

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
  registers = std::max(registers, size_ / warp_size / per_register);
  const unsigned tiles_down = rows / tile_rows;
  distinct_tiles_ = tiles_down * (columns / tile_columns);
  for (unsigned i = 0; i < registers / registers_per_tile_; ++i) {
    const unsigned top = i % tiles_down * tile_rows, left = i % distinct_tiles_ / tiles_down * tile_columns;
    tile_offsets_.push_back(top * row_bytes_ + left * type.bits / 8);
  }

  const ptx::Type word = type.bits == 64 ? ptx::b64 : ptx::b32;
  registers_ =
      is_result ? decoder.destinations(operand, registers, word) : decoder.sources(operand, registers, word);
}

// Calls `visit(row, offset)` with each TileRow of the first tiles, and its offset in the packed matrix.
template <class Visit>
void Fragment::for_each_tile_row(const Warp& warp, size_t tiles, Visit visit) const {
  const auto visit_all = [&]<class T, unsigned registers>(TileRow<T, registers> row) {
    for (size_t tile = 0; tile < tiles; ++tile) {
      for (unsigned i = 0; i < registers; ++i) row.lanes[i] = warp.words<T>(registers_[tile * registers + i]);
      const unsigned offset = tile_offsets_[tile], pitch = row_bytes_;
      for (unsigned i = 0; i < tile_rows; ++i) {
        visit(row, offset + i * pitch);
        for (T*& lanes : row.lanes) lanes += lanes_per_row;
      }
    }
  };
  const bool is_wide = element_.bits() == 64, is_paired = registers_per_tile_ == 2;
  if (is_wide && is_paired) return visit_all(TileRow<uint64_t, 2>{});
  if (is_wide) return visit_all(TileRow<uint64_t, 1>{});
  if (is_paired) return visit_all(TileRow<uint32_t, 2>{});
  visit_all(TileRow<uint32_t, 1>{});
}

// Registers that only repeat the matrix are written, but not read.
void Fragment::read_packed(const Warp& warp, PackedMatrix& matrix) const {
  for_each_tile_row(warp, distinct_tiles_, [&](auto row, unsigned offset) { row.copy_to(&matrix[offset]); });
}

void Fragment::write_packed(Warp& warp, const PackedMatrix& matrix) const {
  for_each_tile_row(warp, tile_offsets_.size(),
                    [&](auto row, unsigned offset) { row.copy_from(&matrix[offset]); });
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
