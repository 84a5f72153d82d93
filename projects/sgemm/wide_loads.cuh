// Day 18's last kernel, with a quarter of the loads and, inside the matrices, none of the tests.
#pragma once

#include <ladder/tiles.hpp>

#include "tile.cuh"

using PaddedKTiles = KTiles<4>;  // The padding moves each step of a on by four banks.

// A thread's part of the two k-tiles waits in these registers, on its way from global to shared memory.
template <class Layout>
struct Staging {
  static constexpr int count = block_tile * tile_k / 4 / Layout::threads;
  float4 a[count], b[count];

  struct Place {
    unsigned row, column;
  };

  // Two lanes take a sector of one row. Transposed, a warp's 16 rows of two runs then fall in 32 banks.
  static __device__ Place in_a(int i) {
    const unsigned index = threadIdx.x + i * Layout::threads;
    return {index / 2, index % 2 * 4};
  }

  static __device__ Place in_b(int i) {
    const unsigned index = threadIdx.x + i * Layout::threads;
    return {index / (block_tile / 4), index % (block_tile / 4) * 4};
  }

  __device__ void fetch(const Operands& from) {
    if (from.a.has_fours(block_tile, tile_k) && from.b.has_fours(tile_k, block_tile)) {
#pragma unroll
      for (int i = 0; i < count; ++i) {
        a[i] = *reinterpret_cast<const float4*>(from.a.at(in_a(i).row, in_a(i).column));
        b[i] = *reinterpret_cast<const float4*>(from.b.at(in_b(i).row, in_b(i).column));
      }
      return;
    }
#pragma unroll
    for (int i = 0; i < count; ++i) {
      a[i] = load_four_with_care(from.a, in_a(i).row, in_a(i).column);
      b[i] = load_four_with_care(from.b, in_b(i).row, in_b(i).column);
    }
  }

  __device__ void store(PaddedKTiles& k_tiles) const {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const auto [row, step] = in_a(i);
      k_tiles.a[step][row] = a[i].x;
      k_tiles.a[step + 1][row] = a[i].y;
      k_tiles.a[step + 2][row] = a[i].z;
      k_tiles.a[step + 3][row] = a[i].w;
      *reinterpret_cast<float4*>(&k_tiles.b[in_b(i).row][in_b(i).column]) = b[i];
    }
  }
};

template <class Layout>
__global__ void __launch_bounds__(Layout::threads, blocks_each)
    multiply_through_registers(ladder::Matrices matrices, ladder::Tiles tiles) {
  __shared__ PaddedKTiles k_tiles;
  const ladder::Corner corner{tiles.top(), tiles.left()};
  Operands operands(matrices, corner);
  Sums<Layout> sums;
  Staging<Layout> staging;
  staging.fetch(operands);
  while (!operands.is_empty()) {
    staging.store(k_tiles);
    __syncthreads();
    operands.skip(tile_k);
    staging.fetch(operands);  // No thread waits for these loads until the next round.
    sums.add(k_tiles);
    __syncthreads();
  }
  sums.store(output_at(matrices, corner));
}
