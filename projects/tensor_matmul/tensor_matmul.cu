// c = a b on tensor cores, which multiply small matrices in one instruction. They are so fast that every rung
// after the first is about keeping them fed.
#include <ladder/tensor/architecture.cuh>
#include <type_traits>

#include "fragments.cuh"
#include "hopper.cuh"
#include "mma.cuh"
#include "padding.cuh"

using ladder::Tiles;

// Day 18's register tiles, with a warp in place of a thread, and a fragment of 16 x 16 in place of a float.
template <class Half>
__device__ void multiply_fragments(const Product<Half>& product, size_t top, size_t left) {
  constexpr int tile_k = 64;
  __shared__ PaddedTile<Half, block_tile, tile_k> a;
  __shared__ PaddedTile<Half, tile_k, block_tile> b;
  const unsigned warp = threadIdx.x / 32;
  const unsigned own_top = warp / 4 * 16 * fragments_down, own_left = warp % 4 * 16 * fragments_across;

  FragmentOfSums sums[fragments_down][fragments_across];
  for (auto& row : sums) {
    for (FragmentOfSums& fragment : row) wmma::fill_fragment(fragment, 0);
  }

  for (size_t first_step = 0; first_step < product.a.columns; first_step += tile_k) {
    a.fill(product.a, top, first_step);
    b.fill(product.b, first_step, left);
    __syncthreads();
    // practice: The block is 256 threads in a line. Each warp has fragments_down x fragments_across
    //   fragments of sums, from own_top and own_left. Add the product of the k-tiles `a` and `b` to them, 16
    //   steps along k at a time. You need wmma::load_matrix_sync(fragment, &a.elements[row][column], a.pitch)
    //   and wmma::mma_sync(sum, of_a, of_b, sum). The types are in fragments.cuh. Load no fragment twice.
    // budget wmma_fp16, wmma: shared 0.02
#pragma unroll
    for (int step = 0; step < tile_k; step += 16) {
      FragmentOfB<Half> of_b[fragments_across];
      for (int j = 0; j < fragments_across; ++j)
        wmma::load_matrix_sync(of_b[j], &b.elements[step][own_left + 16 * j], b.pitch);
      for (int i = 0; i < fragments_down; ++i) {
        FragmentOfA<Half> of_a;
        wmma::load_matrix_sync(of_a, &a.elements[own_top + 16 * i][step], a.pitch);
        for (int j = 0; j < fragments_across; ++j) wmma::mma_sync(sums[i][j], of_a, of_b[j], sums[i][j]);
      }
    }
    // end practice
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < fragments_down; ++i) {
#pragma unroll
    for (int j = 0; j < fragments_across; ++j)
      store_fragment(sums[i][j], product.c, top + own_top + 16 * i, left + own_left + 16 * j);
  }
}

template <class Half>
__global__ void __launch_bounds__(wmma_threads, 2) multiply_with_wmma(Product<Half> product, Tiles tiles) {
  if constexpr (has_sm_80 || std::is_same_v<Half, __half>)
    multiply_fragments(product, tiles.top(), tiles.left());
}

template <class Half>
void with_wmma(const Product<Half>& product) {
  const Tiles tiles(product.c.rows, product.c.columns, block_tile, block_tile);
  multiply_with_wmma<<<tiles.count, wmma_threads>>>(product, tiles);
}

int main(int argc, char** argv) {
  ladder::Exercise<TensorMatmul> exercise(argc, argv);
  exercise.rung("wmma_fp16", ladder::blocks_of(wmma_threads),
                [](TensorMatmul& problem, unsigned) { with_wmma(problem.in_fp16); });

  exercise.rung("wmma", ladder::blocks_of(wmma_threads), [](TensorMatmul& problem, unsigned) {
    require_sm_80();
    with_wmma(problem.product);
  });

  // The others copy 16 bytes at a time, so rows that do not allow that are padded first.
  using Launch = void (*)(const Product<bf16>&);
  const auto rung = [&](const char* name, void (*require)(), unsigned threads, Launch launch) {
    exercise.rung(name, ladder::blocks_of(threads), [=](TensorMatmul& problem, unsigned) {
      require();
      with_padding(problem, launch);
    });
  };
  rung("swizzled", require_sm_80, mma_threads, swizzled);
  rung("pipelined", require_sm_80, mma_threads, pipelined);
  rung("wgmma", require_sm_90a, multiplying_threads, in_warpgroups);
  rung("specialised", require_sm_90a, specialised_threads, specialised);
  rung("persistent", require_sm_90a, specialised_threads, persistently<Stores::direct, 1>);
  rung("tma_stores", require_sm_90a, specialised_threads, persistently<Stores::by_tma, 1>);
  rung("late_stores", require_sm_90a, specialised_threads, persistently<Stores::late, 1>);
  rung("clusters", require_sm_90a, specialised_threads, persistently<Stores::late, 2>);
  exercise.rung("any_shape", ladder::blocks_of(specialised_threads), [](TensorMatmul& problem, unsigned) {
    require_sm_90a();
    any_shape(problem);
  });
  return exercise.run();
}
