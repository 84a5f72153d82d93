// How layer_product.cuh hands its finished sums to the caller's *epilogue*. That is a struct whose
//
//   float4 operator()(float4 sums, float4 operand, Place)
//
// gets four neighbouring sums of a row, stores what it makes of them, and returns that. It may also have:
//
//   const float* bias          one for each column, which is added to the sums first
//   Matrix<Half> operand       in the product's shape; its four values at the same place are passed in
//   float* column_sums         gets each column's sum of what is returned, in a part for every 32 rows
//
// The first two are members, and not loads of the epilogue's own, so that they can be fetched during the
// product.
#pragma once

#include <ladder/tensor/fours.cuh>
#include <ladder/warp.hpp>

namespace ladder::tensor {

constexpr unsigned layer_tile = 128;  // A tile of the product has this many rows, and as many columns.

// With split-K, each `split` has the sums over its own share of k.
struct Place {
  unsigned row, column, split;
};

// A tile belongs to four warps. Each has 16 rows of its upper half, and 16 of its lower.
using TileSums = Accumulators<layer_tile>[2];

__host__ __device__ constexpr unsigned parts_of_column_sums(unsigned rows) {
  return (rows + layer_tile - 1) / layer_tile * 4;
}

// In the accumulators a row is spread over four lanes, in pairs of columns. A warp passes eight rows at a
// time through this buffer, and then has a whole row in each instruction, so its loads and stores are
// coalesced.
class alignas(16) RowBuffer {
 public:
  __device__ void write(const Accumulators<layer_tile>& sums, int half) {
#pragma unroll
    for (int piece = 0; piece < layer_tile / 8; ++piece) {
      const float* pair = &sums.pieces[piece][2 * half];
      *reinterpret_cast<float2*>(at(threadIdx.x % 32 / 4, 8 * piece + threadIdx.x % 4 * 2)) = {pair[0],
                                                                                               pair[1]};
    }
  }
  __device__ float4 read(unsigned row) { return load_four(at(row, threadIdx.x % 32 * 4)); }

 private:
  // The swizzle puts the four rows that are written at once in different banks.
  __device__ float* at(unsigned row, unsigned column) { return &sums_[row][column ^ row % 4 * 8]; }

  float sums_[8][layer_tile];
};

// One warp's share of a tile's epilogue. Make it before the product, so that its loads arrive meanwhile.
template <class Half, class Epilogue>
class TileEpilogue {
 public:
  // A row's last four may overhang, if `columns` is no multiple of 4.
  __device__ TileEpilogue(const Epilogue& epilogue, Place corner, unsigned rows, unsigned columns)
      : epilogue_(epilogue),
        first_{corner.row + threadIdx.x / 32 % 4 * 16, corner.column + threadIdx.x % 32 * 4, corner.split},
        rows_(first_.column < columns ? rows : 0),
        columns_(columns) {
    if constexpr (requires { epilogue.bias; }) {
      if (rows_ > 0) bias_ = load_four(epilogue.bias + first_.column);
    }
    if constexpr (requires { epilogue.operand; }) {
#pragma unroll
      for (unsigned i = 0; i < rows_of_warp; ++i) {
        const unsigned row = top_of(i / 8) + i % 8;
        if (row < rows_)
          operands_[i] = *reinterpret_cast<const uint2*>(epilogue.operand.at(row, first_.column));
      }
    }
  }

  // The passes are not unrolled, which keeps a long epilogue, such as a GELU, to a quarter of the code.
  __device__ void finish(const TileSums& sums, RowBuffer& buffer) {
    float4 total{};
#pragma unroll 1
    for (unsigned pass = 0; pass < 4; ++pass) {
      __syncwarp();
#pragma unroll
      for (int i = 0; i < 4; ++i) {  // Registers cannot be picked by a variable.
        if (i == pass) buffer.write(sums[i / 2], i % 2);
      }
      __syncwarp();
      const auto finish_row = [&](unsigned i, float4 four) {
        total = total + epilogue_(four + bias_, widen<Half>(operands_[i]),
                                  {top_of(pass) + i, first_.column, first_.split});
      };
      if (top_of(pass) + 8 <= rows_) {
        float4 fours[8];
#pragma unroll
        for (unsigned i = 0; i < 8; ++i) fours[i] = buffer.read(i);
#pragma unroll
        for (unsigned i = 0; i < 8; ++i) finish_row(i, fours[i]);
      } else {
#pragma unroll
        for (unsigned i = 0; i < 7; ++i) {
          if (top_of(pass) + i < rows_) finish_row(i, buffer.read(i));
        }
      }
#pragma unroll
      for (unsigned i = 0; i + 8 < rows_of_warp; ++i) operands_[i] = operands_[i + 8];
    }
    if constexpr (requires { epilogue_.column_sums; }) {
      const size_t part = first_.row / layer_tile * 4 + threadIdx.x / 32 % 4;
      if (part < parts_of_column_sums(rows_))
        store_four(epilogue_.column_sums + part * columns_ + first_.column, total);
    }
  }

 private:
  static constexpr unsigned rows_of_warp = 32;

  __device__ unsigned top_of(unsigned pass) const { return first_.row + pass / 2 * 64 + pass % 2 * 8; }

  const Epilogue& epilogue_;
  Place first_;
  unsigned rows_, columns_;  // A lane that is past the last column has no rows.
  float4 bias_{};
  uint2 operands_[rows_of_warp] = {};
};

}  // namespace ladder::tensor
