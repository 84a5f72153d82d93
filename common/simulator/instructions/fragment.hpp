// A fragment is a small matrix that is spread over a warp's registers, as the tensor cores take it.
#pragma once

#include <span>

#include "floating_point.hpp"

namespace ladder::simulator {

// The largest is a warp's share of wgmma's accumulator, 16 x 256.
constexpr size_t max_fragment_size = 4096;

// A matrix's elements in their own format, row after row, with nothing between them.
struct alignas(64) PackedMatrix : std::array<std::byte, max_fragment_size * sizeof(double)> {};

// Converts between packed elements and doubles, which hold any of them exactly.
class ElementType {
 public:
  ElementType(const Decoder& decoder, ptx::Type type);

  ptx::Type type() const { return type_; }
  unsigned bits() const { return type_.bits; }

  void decode(const PackedMatrix& matrix, std::span<double> values) const;

  // An H100 truncates a sum to a float, where other instructions would round it.
  void encode(std::span<const double> values, PackedMatrix& matrix) const;

 private:
  ptx::Type type_;
  FloatFormat format_{};
};

class Fragment {
 public:
  // A is M x K and the accumulator is M x N. B is taken as its transpose, N x K, and is then laid out as A
  // is.
  enum class Role : uint8_t { factor, accumulator };

  // `registers` may be more than the matrix needs, and then they repeat it.
  Fragment(Decoder& decoder, const ptx::Operand& operand, bool is_result, Role role, ptx::Type type,
           unsigned rows, unsigned columns, unsigned registers = 0);

  const ElementType& element() const { return element_; }
  unsigned size() const { return size_; }

  // The matrices are in row-major order.
  void read_packed(const Warp& warp, PackedMatrix& matrix) const;
  void write_packed(Warp& warp, const PackedMatrix& matrix) const;
  void read(const Warp& warp, double* matrix) const;
  void write(Warp& warp, const double* matrix) const;

 private:
  template <class Visit>
  void for_each_tile_row(const Warp& warp, size_t tiles, Visit visit) const;

  ElementType element_;
  unsigned size_, row_bytes_;
  unsigned registers_per_tile_, distinct_tiles_;
  std::vector<unsigned> tile_offsets_;  // in the packed matrix
  std::vector<Register> registers_;
};

}  // namespace ladder::simulator
