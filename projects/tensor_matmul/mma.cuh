// The rungs `swizzled` and `pipelined`, which name the instructions that WMMA hides.
#pragma once

#include <ladder/tensor/mma.cuh>
#include <ladder/tiles.hpp>

#include "stage.cuh"

// ---- Rung swizzled ----

// With the instructions themselves, every lane says which chunk it reads, so shared memory may be swizzled.
// And we know which lane has which sum, so those go straight to c.

using SquareStage = Stage<128>;
constexpr int mma_threads = 128;

// Starts the copies of one stage. Past the last step it commits an empty group, so that every stage has one.
__device__ inline void start_stage(SquareStage& stage, const Product<bf16>& product, size_t top, size_t left,
                                   size_t step) {
  if (step < product.a.columns) {
    start_copies<mma_threads>(stage.a, product.a, top, step);
    start_copies<mma_threads>(stage.b[0], product.b, step, left);
    start_copies<mma_threads>(stage.b[1], product.b, step, left + swizzle_width);
  }
  __pipeline_commit();
}

// A warp has a quarter of the tile, 64 x 64. Eight loads then feed 32 multiplications.
class WarpTile {
 public:
  __device__ void add(SquareStage& stage) {
    const unsigned row = threadIdx.x % 16, column = threadIdx.x % 32 / 16 * 8;  // in a square of 16 x 16
#pragma unroll
    for (int step = 0; step < SquareStage::tile_k; step += 16) {
      uint4 a[4], b[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        a[i] = load_matrices<false>(stage.a.chunk_at(top() + 16 * i + row, step + column));
        b[i] = load_matrices<true>(stage.b[left() / swizzle_width].chunk_at(step + row, 16 * i + column));
      }
#pragma unroll
      for (int i = 0; i < 4; ++i) {
#pragma unroll
        for (int j = 0; j < 4; ++j) {
          multiply_add(rows_of_16_[i].pieces[2 * j], a[i], {b[j].x, b[j].y});
          multiply_add(rows_of_16_[i].pieces[2 * j + 1], a[i], {b[j].z, b[j].w});
        }
      }
    }
  }

  __device__ void store(const Matrix<bf16>& c, size_t tile_top, size_t tile_left) const {
#pragma unroll
    for (int i = 0; i < 4; ++i) rows_of_16_[i].store(c, tile_top + top() + 16 * i, tile_left + left());
  }

 private:
  static __device__ unsigned top() { return threadIdx.x / 64 * 64; }
  static __device__ unsigned left() { return threadIdx.x / 32 % 2 * 64; }

  Accumulators<64> rows_of_16_[4];
};

__global__ void __launch_bounds__(mma_threads) multiply_swizzled(Product<bf16> product, ladder::Tiles tiles) {
  __shared__ SquareStage stage;
  const size_t top = tiles.top(), left = tiles.left();
  WarpTile sums;
  for (size_t step = 0; step < product.a.columns; step += SquareStage::tile_k) {
    start_stage(stage, product, top, left, step);
    __pipeline_wait_prior(0);
    __syncthreads();
    sums.add(stage);
    __syncthreads();
  }
  sums.store(product.c, top, left);
}

inline ladder::Tiles square_tiles(const Matrix<bf16>& c) {
  return {c.rows, c.columns, SquareStage::height, SquareStage::width};
}

inline void swizzled(const Product<bf16>& product) {
  const ladder::Tiles tiles = square_tiles(product.c);
  multiply_swizzled<<<tiles.count, mma_threads>>>(product, tiles);
}

// ---- Rung pipelined ----

// Tensor cores finish a stage sooner than the next can be fetched, so two stages are always being fetched.

constexpr int stages_in_pipeline = 3;  // These take 96 KiB, which every GPU from sm_80 on has.

__global__ void __launch_bounds__(mma_threads)
    multiply_pipelined(Product<bf16> product, ladder::Tiles tiles) {
  extern __shared__ SquareStage stages[];
  constexpr int tile_k = SquareStage::tile_k, ahead = stages_in_pipeline - 1;
  const size_t top = tiles.top(), left = tiles.left();
  for (int i = 0; i < ahead; ++i) start_stage(stages[i], product, top, left, i * tile_k);

  WarpTile sums;
  unsigned turn = 0, spare = ahead;
  for (size_t step = 0; step < product.a.columns; step += tile_k) {
    __pipeline_wait_prior(ahead - 1);
    __syncthreads();  // This stage has arrived, and no thread still reads the one before.
    start_stage(stages[spare], product, top, left, step + ahead * tile_k);
    sums.add(stages[turn]);
    spare = turn;
    turn = (turn + 1) % stages_in_pipeline;
  }
  sums.store(product.c, top, left);
}

inline void pipelined(const Product<bf16>& product) {
  const ladder::Tiles tiles = square_tiles(product.c);
  const size_t bytes = ladder::ask_for_shared(multiply_pipelined, stages_in_pipeline * sizeof(SquareStage));
  multiply_pipelined<<<tiles.count, mma_threads, bytes>>>(product, tiles);
}
