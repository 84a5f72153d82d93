// The tensor cores' instructions from sm_80 on, and the asynchronous copies that feed them.
#pragma once

#include <cuda_pipeline.h>

#include <ladder/tensor/architecture.cuh>
#include <ladder/tensor/layouts.cuh>

namespace ladder::tensor {

// WMMA is made of ldmatrix and mma. C++ has no names for them, so they are written in PTX, the assembly
// language that nvcc compiles to. The whole warp must call each.
// A matrix of 8 x 8 takes one register in each lane: lane 4r + p has the elements 2p and 2p + 1 of row r.

// Loads four matrices. Lanes 0 to 7 point at the rows of the first, 8 to 15 at those of the second, and so
// on.
template <bool transposes>
__device__ uint4 load_matrices(const uint4* row) {
  const unsigned address = __cvta_generic_to_shared(row);
  uint4 pairs;
  if constexpr (transposes) {  // NOLINT(bugprone-branch-clone): the instructions differ
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w)
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w)
                 : "r"(address)
                 : "memory");
  }
  return pairs;
}

// Adds a b to a piece of the accumulators. `a` is 16 x 16, as four matrices: upper left, lower left, upper
// right and lower right. `b` is 16 x 8, as its upper and its lower matrix, each transposed.
template <class Half = bf16>
__device__ void multiply_add(float (&sums)[4], uint4 a, uint2 b) {
#define MMA(type)                                                       \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type            \
      ".f32 "                                                           \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])      \
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y))
  if constexpr (has_sm_80 && is_fp16<Half>) MMA("f16");
  if constexpr (has_sm_80 && !is_fp16<Half>) MMA("bf16");
#undef MMA
}

// Starts the block's copies of one swizzled tile. The matrix's rows must be whole chunks.
template <int threads, int rows, class Half>
__device__ void start_copies(SwizzledTile<rows>& to, const Matrix<const Half>& from, size_t top,
                             size_t left) {
  constexpr int rows_at_once = threads / 8;
  const unsigned own_row = threadIdx.x / 8, column = threadIdx.x % 8 * 8;
  uint4* first = to.chunk_at(own_row, column);  // rows that are 16 apart have the same swizzle
  const Half* source = from.at(top + own_row, left + column);
  const auto copy = [&](int down) {
    __pipeline_memcpy_async(first + 8 * down, source + down * from.columns, sizeof(uint4));
  };
  if (from.has(top + rows - 1, left + swizzle_width - 1)) {
#pragma unroll
    for (int down = 0; down < rows; down += rows_at_once) copy(down);
    return;
  }
#pragma unroll 1  // Unrolled, these tests would be worked out for every tile.
  for (int down = 0; down < rows; down += rows_at_once) {
    if (from.has(top + own_row + down, left + column)) {
      copy(down);
    } else {
      first[8 * down] = {};
    }
  }
}

// Adds 64 steps along k to a warp's sums, for a product whose b is stored transposed, so that the rows of
// both tiles run along k. The warp has the rows of a from `top`, and those of b from `left`.
template <int down, int width, int rows_of_a, int rows_of_b>
__device__ void multiply_rows(Accumulators<width> (&sums)[down], SwizzledTile<rows_of_a>& a, unsigned top,
                              SwizzledTile<rows_of_b>& b, unsigned left) {
  const unsigned row = threadIdx.x % 16, column = threadIdx.x % 32 / 16 * 8;  // in a square of 16 x 16
#pragma unroll
  for (int step = 0; step < swizzle_width; step += 16) {
    uint4 of_a[down];
#pragma unroll
    for (int i = 0; i < down; ++i)
      of_a[i] = load_matrices<false>(a.chunk_at(top + 16 * i + row, step + column));
#pragma unroll
    for (int j = 0; j < width / 16; ++j) {
      const uint4 of_b = load_matrices<false>(b.chunk_at(left + 16 * j + row, step + column));
#pragma unroll
      for (int i = 0; i < down; ++i) {
        multiply_add(sums[i].pieces[2 * j], of_a[i], {of_b.x, of_b.z});
        multiply_add(sums[i].pieces[2 * j + 1], of_a[i], {of_b.y, of_b.w});
      }
    }
  }
}

}  // namespace ladder::tensor
