// The first six rungs for Hopper, in order. pipeline.cuh has the parts that they are made of.
#pragma once

#include "pipeline.cuh"

// All of them have tiles of 128 x 256, for which shared memory holds four stages.
constexpr int pipeline_stages = 4;
template <int blocks = 1>
using WidePipeline = Pipeline<WideStage, pipeline_stages, blocks>;

constexpr int multiplying_threads = 32 * WidePipeline<>::multiplying_warps,
              specialised_threads = WidePipeline<>::threads;

// Returns tiles that are each as high as those of that many blocks.
inline ladder::Tiles wide_tiles(const Matrix<bf16>& c, unsigned blocks = 1) {
  return {c.rows, c.columns, blocks * WideStage::height, WideStage::width};
}

// ---- Rung wgmma ----

// This is the pipelined rung again, with Hopper's instructions. A thread has almost nothing left to do.

__global__ void __launch_bounds__(multiplying_threads)
    multiply_in_warpgroups(const __grid_constant__ Params params, ladder::Tiles tiles) {
  auto& pipeline = shared_memory_as<WidePipeline<>>();
  pipeline.set_up();
  const ladder::Corner corner{tiles.top(), tiles.left()};
  const auto fetch = [&](unsigned k_tile) {
    if (threadIdx.x == 0 && k_tile < params.k_tiles) pipeline.start_filling({k_tile}, params, corner, k_tile);
  };
  for (unsigned k_tile = 0; k_tile < pipeline_stages; ++k_tile) fetch(k_tile);

  WideAccumulators sums;
  for (unsigned k_tile = 0; k_tile < params.k_tiles; ++k_tile) {
    start_products(sums, pipeline.wait_until_full({k_tile}), threadIdx.x / threads_in_warpgroup);
    wait_for_products<0>(sums);
    __syncthreads();  // Both warpgroups have finished with the stage.
    fetch(k_tile + pipeline_stages);
  }
  sums.store(params.c, top_of_warp_tile(corner), corner.left);
}

inline void in_warpgroups(const Product<bf16>& product) {
  const ladder::Tiles tiles = wide_tiles(product.c);
  const size_t bytes = ladder::ask_for_shared(multiply_in_warpgroups, sizeof(WidePipeline<>));
  multiply_in_warpgroups<<<tiles.count, multiplying_threads, bytes>>>(Params(product), tiles);
}

// ---- Rung specialised ----

// A third warpgroup only fetches, and the other two only multiply.

__global__ void __launch_bounds__(specialised_threads)
    multiply_specialised(const __grid_constant__ Params params, ladder::Tiles tiles) {
  auto& pipeline = shared_memory_as<WidePipeline<>>();
  pipeline.set_up();
  const ladder::Corner corner{tiles.top(), tiles.left()};
  WidePipeline<>::State state;
  if (WidePipeline<>::is_consumer()) {
    const WideAccumulators sums = pipeline.consume(state, params.k_tiles, [](unsigned) {});
    sums.store(params.c, top_of_warp_tile(corner), corner.left);
  } else if (WidePipeline<>::is_producer()) {
    pipeline.produce(state, params, corner, 0, params.k_tiles);
  }
}

inline void specialised(const Product<bf16>& product) {
  const ladder::Tiles tiles = wide_tiles(product.c);
  const size_t bytes = ladder::ask_for_shared(multiply_specialised, sizeof(WidePipeline<>));
  multiply_specialised<<<tiles.count, specialised_threads, bytes>>>(Params(product), tiles);
}

// ---- Rungs persistent, tma_stores and late_stores ----

// A block stays, and takes one tile after another. Its producer is then fetching for the next tile while the
// consumers are still storing this one.

template <int blocks>
struct SharedStorage {
  WidePipeline<blocks> pipeline;
  StoreBuffers store_buffers[multiplying_threads / 32];
};

enum class Stores {
  direct,
  by_tma,
  late,  // The TMA stores a little at a time, while the next tile is multiplied.
};

// Stores that are spread out do not get in the way of the loads.
constexpr unsigned k_tiles_between_stores = 8;

// A tile of `bands` is that of a whole cluster of `blocks`. The launch is in the next section.
template <Stores stores, int blocks>
__global__ void __launch_bounds__(specialised_threads, 1)
    multiply_persistently(const __grid_constant__ Params params, ladder::Bands bands) {
  auto& shared = shared_memory_as<SharedStorage<blocks>>();
  auto& pipeline = shared.pipeline;
  pipeline.set_up();
  const auto for_each_tile = [&](auto work_on) {
    for (unsigned tile = blockIdx.x / blocks; tile < bands.tiles.count; tile += gridDim.x / blocks) {
      const ladder::Corner corner = bands.corner_of(tile);
      work_on(ladder::Corner{corner.top + blockIdx.x % blocks * WideStage::height, corner.left});
    }
  };

  typename WidePipeline<blocks>::State state;
  if (WidePipeline<blocks>::is_consumer()) {
    take_registers();
    Epilogue<WideStage::width> epilogue(shared.store_buffers[threadIdx.x / 32], params);
    for_each_tile([&](ladder::Corner corner) {
      const WideAccumulators sums = pipeline.consume(state, params.k_tiles, [&](unsigned k_tile) {
        if (stores == Stores::late && (k_tile + 1) % k_tiles_between_stores == 0) epilogue.store_one_tile();
      });
      if (stores == Stores::direct) return sums.store(params.c, top_of_warp_tile(corner), corner.left);
      epilogue.take(sums, top_of_warp_tile(corner), corner.left);
      if (stores == Stores::by_tma) epilogue.store_all();
    });
    epilogue.store_all();
    wait_for_stores<0>();  // The TMA must read the buffers before the block's shared memory is freed.
  } else {
    give_up_registers();
    if (WidePipeline<blocks>::is_producer())
      for_each_tile(
          [&](ladder::Corner corner) { pipeline.produce(state, params, corner, 0, params.k_tiles); });
  }
  // The cluster's other block may yet arrive at this one's barriers.
  if constexpr (blocks > 1) sync_cluster();
}

// ---- Rung clusters ----

// In a *cluster*, blocks on neighbouring multiprocessors start together and can write to each other's shared
// memory. Two take tiles one above the other, and share the fetching of b, so they ask L2 for a third less.
// `blocks` is the cluster's size. With 1, this is a plain
// launch.

template <Stores stores, int blocks>
void persistently(const Product<bf16>& product) {
  const ladder::Bands bands{wide_tiles(product.c, blocks), rows_in_band / (blocks * WideStage::height)};
  const unsigned room = ladder::device_attribute(cudaDevAttrMultiProcessorCount) / blocks;
  // More clusters would be no sooner done than the fewest that take as many rounds, and would draw more
  // power.
  const unsigned rounds = ladder::blocks_for(bands.tiles.count, room);
  const auto kernel = multiply_persistently<stores, blocks>;
  launch_with({.grid = blocks * ladder::blocks_for(bands.tiles.count, rounds),
               .block = specialised_threads,
               .shared_bytes = ladder::ask_for_shared(kernel, sizeof(SharedStorage<blocks>)),
               .cluster = blocks},
              kernel, Params(product), bands);
}
