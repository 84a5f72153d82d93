// The two instructions under WMMA. C++ has no names for them, so they are written in PTX, the assembly
// language that nvcc compiles to. The whole warp must call each.
// A matrix of 8 x 8 takes one register in each lane: lane 4r + p has the elements 2p and 2p + 1 of row r.
#pragma once

#include "architecture.cuh"

// Loads four matrices. Lanes 0 to 7 point at the rows of the first, 8 to 15 at those of the second, and so
// on.
template <bool transposes>
__device__ uint4 load_matrices(const uint4* row) {
  const unsigned address = __cvta_generic_to_shared(row);
  uint4 pairs;
  if constexpr (transposes) {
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

// Adds a b to a piece of a strip. `a` is 16 x 16, as four matrices: upper left, lower left, upper right and
// lower right. `b` is 16 x 8, as its upper and its lower matrix, each transposed.
__device__ inline void multiply_add(float (&sums)[4], uint4 a, uint2 b) {
  if constexpr (has_sm_80) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  }
}
