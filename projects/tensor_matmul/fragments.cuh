// The chores of the WMMA rungs: bringing k-tiles to shared memory, and taking fragments of sums to c.
#pragma once

#include <mma.h>

#include "problem.hpp"

namespace wmma = nvcuda::wmma;

// A block's tile of c is a square, of which each of its eight warps has 4 x 2 fragments.
constexpr int block_tile = 128, fragments_down = 4, fragments_across = 2, wmma_threads = 256;

template <class Half>
using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, Half, wmma::row_major>;
template <class Half>
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, Half, wmma::row_major>;
using FragmentOfSums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// A fragment is read in chunks of 16 bytes, from eight rows at once. A chunk of padding puts those in
// different banks.
template <class Half, int rows, int columns>
struct alignas(32) PaddedTile {
  static constexpr int pitch = columns + 8;
  Half elements[rows][pitch];

  // The whole block must call it. Past an edge it is zero, which adds nothing to a sum.
  __device__ void fill(const Matrix<const Half>& from, size_t top, size_t left) {
    if (from.has_chunks() && from.has(top + rows - 1, left + columns - 1)) {
#pragma unroll
      for (int turn = 0; turn < rows * columns / 8 / wmma_threads; ++turn) {
        const unsigned first = 8 * (turn * wmma_threads + threadIdx.x);
        const unsigned row = first / columns, column = first % columns;
        *reinterpret_cast<uint4*>(&elements[row][column]) =
            *reinterpret_cast<const uint4*>(from.at(top + row, left + column));
      }
      return;
    }
#pragma unroll 8
    for (unsigned index = threadIdx.x; index < rows * columns; index += wmma_threads) {
      const size_t row = top + index / columns, column = left + index % columns;
      elements[index / columns][index % columns] = from.has(row, column) ? *from.at(row, column) : Half(0.0f);
    }
  }
};

// Which lane has which sum is not ours to know, so they pass through shared memory to be rounded.
// The whole warp must call it.
__device__ inline void store_fragment(const FragmentOfSums& sums, const Matrix<bf16>& c, size_t top,
                                      size_t left) {
  __shared__ __align__(32) float of_warps[wmma_threads / 32][16 * 16];
  float* spread = of_warps[threadIdx.x / 32];
  wmma::store_matrix_sync(spread, sums, 16, wmma::mem_row_major);
  __syncwarp();
  for (unsigned index = threadIdx.x % 32; index < 16 * 16; index += 32) {
    const size_t row = top + index / 16, column = left + index % 16;
    if (c.has(row, column)) *c.at(row, column) = spread[index];
  }
  __syncwarp();
}
