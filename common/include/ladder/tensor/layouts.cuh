// How the operands lie in shared memory, and the sums in registers, for both mma and wgmma.
#pragma once

#include <ladder/tensor/matrix.cuh>

namespace ladder::tensor {

// ---- The operands ----

// An operand lies in shared memory as *swizzled tiles*. A row of one has 64 elements, which is 8 chunks of 16
// bytes and all 32 banks. Tensor cores read the same chunk of eight rows at once. Padding would put those in
// different banks, but so does a swizzle, which takes no room: row r keeps its chunk j at place j ^ (r % 8).
//
//   row 0:  0 1 2 3 4 5 6 7
//   row 1:  1 0 3 2 5 4 7 6      Follow any number down, and it is never in the same column twice.
//   row 2:  2 3 0 1 6 7 4 5
//   row 3:  3 2 1 0 7 6 5 4

constexpr int swizzle_width = 64;

template <int rows>
struct SwizzledTile {
  uint4 chunks[rows][8];

  __device__ uint4* chunk_at(unsigned row, unsigned column) { return &chunks[row][column / 8 ^ row % 8]; }
};

// Hopper swizzles by address, so a swizzled tile must start at a multiple of eight rows' bytes.
constexpr size_t swizzle_alignment = sizeof(SwizzledTile<8>);

// Returns the block's dynamic shared memory.
template <class Layout>
__device__ Layout& shared_memory_as() {
  extern __shared__ __align__(swizzle_alignment) unsigned char bytes[];
  return *reinterpret_cast<Layout*>(bytes);
}

// ---- The sums ----

// Returns two values, rounded, as they lie in memory.
template <class Half>
__device__ unsigned pack(float first, float second) {
  if constexpr (is_fp16<Half>) {
    const __half2 pair = __floats2half2_rn(first, second);
    return reinterpret_cast<const unsigned&>(pair);
  } else {
    const __nv_bfloat162 pair = __floats2bfloat162_rn(first, second);
    return reinterpret_cast<const unsigned&>(pair);
  }
}

// Both instructions leave their sums, the *accumulators*, in the same order. A warp has 16 rows, in pieces of
// 8 columns, and a lane has four sums of each piece:
//
//   row 0    lane 0   lane 1   lane 2   lane 3     sums 0 and 1, side by side
//   row 1    lane 4   lane 5   ...
//   row 8    lane 0   lane 1   lane 2   lane 3     sums 2 and 3

template <int width>
struct Accumulators {
  float pieces[width / 8][4] = {};

  // Returns the lane's two sums in the upper half of a piece, or in the lower.
  __device__ __nv_bfloat162 rounded(int piece, int half) const {
    return __floats2bfloat162_rn(pieces[piece][2 * half], pieces[piece][2 * half + 1]);
  }

  // Returns 16 columns, rounded, in the order in which mma and wgmma take their left operand from registers.
  template <class Half = bf16>
  __device__ uint4 fragment_at(int column) const {
    const auto bits = [&](int piece, int half) {
      const float* four = pieces[column / 8 + piece];
      return pack<Half>(four[2 * half], four[2 * half + 1]);
    };
    return {bits(0, 0), bits(0, 1), bits(1, 0), bits(1, 1)};
  }

  // The rows of c must be whole chunks.
  __device__ void store(const Matrix<bf16>& c, size_t top, size_t left) const {
    const size_t row = top + threadIdx.x % 32 / 4, column = left + threadIdx.x % 4 * 2;
    const int columns_left = column < c.columns ? min(c.columns - column, size_t{width}) : 0;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      if (row + 8 * half >= c.rows) return;
      auto* pairs = reinterpret_cast<__nv_bfloat162*>(c.at(row + 8 * half, column));
#pragma unroll
      for (int piece = 0; piece < width / 8; ++piece) {
        if (8 * piece < columns_left) pairs[4 * piece] = rounded(piece, half);
      }
    }
  }
};

}  // namespace ladder::tensor
