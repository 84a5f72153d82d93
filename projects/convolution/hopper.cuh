// The rung `tma_patches`, an implicit GEMM for Hopper. Take a *patch* of 8 x 8 pixels of the output. What one
// tap needs for it is a patch of the input, shifted by that tap. The TMA can fetch such a box by itself, and
// it reads zeros outside the image. So no thread works out an address, or tests for the padding.
#pragma once

#include <ladder/tensor/circular_buffer.cuh>
#include <ladder/tensor/wgmma.cuh>

#include "gemm.cuh"

// A block's tile is four patches by 128 filters. Each of its two multiplying warpgroups has two of the
// patches.
constexpr int patch_side = 8, patches_of_warpgroup = 2, patches_in_tile = 2 * patches_of_warpgroup,
              filters_in_tile = 128;
constexpr int consumer_warps = 8, hopper_threads = 32 * consumer_warps + threads_in_warpgroup;

// A stage has 64 channels under one tap.
struct PatchStage {
  SwizzledTile<patch_side * patch_side> patches[patches_in_tile];
  SwizzledTile<filters_in_tile> filters;
};

struct PatchStorage {
  CircularBuffer<PatchStage, 4> stages;
  SwizzledTile<16> finished[consumer_warps][2];  // A warp's two buffers take turns.
};

// Each map has four axes, with the channels first.
struct Maps {
  CUtensorMap in, weights, out;
};

// Patches are numbered row by row, and image after image. Those of the last tile may lie past the last image.
struct Patches {
  explicit Patches(const Layer& layer)
      : across(ladder::blocks_for(layer.out_width, patch_side)),
        down(ladder::blocks_for(layer.out_height, patch_side)),
        filter_tiles(ladder::blocks_for(layer.filters(), filters_in_tile)),
        tiles(ladder::blocks_for(
            size_t{filter_tiles} *
                ladder::blocks_for(size_t{1} * across * down * layer.images, patches_in_tile),
            1)) {}

  __device__ int first_filter_of(unsigned tile) const { return tile % filter_tiles * filters_in_tile; }

  // Returns the corner of one of a tile's patches, in the output.
  __device__ Window corner_of(unsigned tile, unsigned which) const {
    const int patch = tile / filter_tiles * patches_in_tile + which, row = patch / across;
    return {row / down, row % down * patch_side, patch % across * patch_side};
  }

  int across, down;
  unsigned filter_tiles, tiles;
};

__device__ inline void produce(PatchStorage& shared, const Layer& layer, const Patches& patches,
                               const Maps& maps) {
  unsigned turn = 0;
  for (unsigned tile = blockIdx.x; tile < patches.tiles; tile += gridDim.x) {
    Window corners[patches_in_tile];
#pragma unroll
    for (int i = 0; i < patches_in_tile; ++i) corners[i] = patches.corner_of(tile, i);
    for (int tap = 0; tap < layer.side * layer.side; ++tap) {
      const int dy = tap / layer.side, dx = tap % layer.side;
      for (int channel = 0; channel < layer.channels(); channel += swizzle_width) {
        shared.stages.fill(turn++, [&](PatchStage& stage, Barrier& landed) {
          start_load(&stage.filters, maps.weights, {channel, dx, dy, patches.first_filter_of(tile)}, landed);
#pragma unroll
          for (int i = 0; i < patches_in_tile; ++i) {
            const auto [image, top, left] = corners[i];
            start_load(&stage.patches[i], maps.in,
                       {channel, left - layer.padding + dx, top - layer.padding + dy, image}, landed);
          }
        });
      }
    }
  }
}

// A warp's 16 rows of sums are two rows of a patch. It lays them out in shared memory, 64 filters at a time,
// and the TMA stores whatever lies within the output.
__device__ inline void store_patch(const Accumulators<filters_in_tile>& sums, SwizzledTile<16> (&buffers)[2],
                                   const CUtensorMap& out, Window corner, int first_filter) {
  const int lane = threadIdx.x % 32, top = corner.top + warp_index() % 4 * 2;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    if (lane == 0) wait_for_stores<1>();  // The TMA has read what this buffer held.
    __syncwarp();
#pragma unroll
    for (int left = 0; left < swizzle_width; left += 16)
      store_matrices(buffers[half].chunk_at(lane % 16, left + lane / 16 * 8),
                     sums.fragment_at(half * swizzle_width + left));
    fence_async_proxy();
    __syncwarp();
    if (lane == 0)
      start_store(out, {first_filter + half * swizzle_width, corner.left, top, corner.image}, &buffers[half]);
  }
}

__device__ inline void consume(PatchStorage& shared, const Layer& layer, const Patches& patches,
                               const Maps& maps) {
  const unsigned first_patch = warp_index() / 4 * patches_of_warpgroup;
  const unsigned k_tiles = layer.side * layer.side * ((layer.channels() + swizzle_width - 1) / swizzle_width);
  __builtin_assume(k_tiles > 0);  // If the loop could be skipped, nvcc would wait after every wgmma.
  unsigned turn = 0;
  for (unsigned tile = blockIdx.x; tile < patches.tiles; tile += gridDim.x) {
    Accumulators<filters_in_tile> sums[patches_of_warpgroup];
    for (unsigned k_tile = 0; k_tile < k_tiles; ++k_tile, ++turn) {
      const PatchStage& stage = shared.stages.wait_until_full(turn);
      const uint64_t filters = describe(stage.filters.chunks[0]);
      begin_wgmmas();
#pragma unroll
      for (int i = 0; i < patches_of_warpgroup; ++i) {
        const uint64_t patch = describe(stage.patches[first_patch + i].chunks[0]);
#pragma unroll
        for (int step = 0; step < swizzle_width; step += 16)
          start_wgmma<true, true>(sums[i], patch + chunks_to(step, true), filters + chunks_to(step, true));
      }
      commit_wgmmas();
      for (auto& of_patch : sums) wait_for_products<1>(of_patch);
      if (k_tile > 0) shared.stages.release(turn - 1);  // It goes one step late, once the next is under way.
    }
    for (auto& of_patch : sums) wait_for_products<0>(of_patch);
    shared.stages.release(turn - 1);

#pragma unroll
    for (int i = 0; i < patches_of_warpgroup; ++i) {
      store_patch(sums[i], shared.finished[warp_index()], maps.out, patches.corner_of(tile, first_patch + i),
                  patches.first_filter_of(tile));
    }
  }
  wait_for_stores<0>();  // The TMA must read the buffers before the block's shared memory is freed.
}

__global__ void __launch_bounds__(hopper_threads, 1)
    convolve_patches(Layer layer, Patches patches, const __grid_constant__ Maps maps) {
  auto& shared = shared_memory_as<PatchStorage>();
  if (threadIdx.x == 0) shared.stages.set_up(consumer_warps);
  __syncthreads();
  if (warp_index() < consumer_warps) {
    take_registers();
    consume(shared, layer, patches, maps);
  } else {
    give_up_registers();
    if (warp_index() == consumer_warps && is_elected()) produce(shared, layer, patches, maps);
  }
}

inline void tma_patches(Convolution& convolution, unsigned /*block*/) {
  require_sm_90a();
  if (convolution.layer.stride != 1) throw ladder::Skip("it takes a stride of 1 only");
  with_whole_chunks(convolution, [](const Layer& layer) {
    const size_t images = layer.images, side = layer.side, channels = layer.channels();
    const size_t height = layer.height, width = layer.width, out_height = layer.out_height,
                 out_width = layer.out_width;
    const Maps maps{map_of<4>(layer.in.elements, {channels, width, height, images},
                              {swizzle_width, patch_side, patch_side, 1}),
                    map_of<4>(layer.weights.elements, {channels, side, side, layer.weights.rows},
                              {swizzle_width, 1, 1, filters_in_tile}),
                    map_of<4>(layer.out.elements, {layer.out.columns, out_width, out_height, images},
                              {swizzle_width, patch_side, 2, 1})};
    const Patches patches(layer);
    const unsigned sms = ladder::device_attribute(cudaDevAttrMultiProcessorCount);
    const size_t bytes = ladder::ask_for_shared(convolve_patches, sizeof(PatchStorage));
    convolve_patches<<<std::min(patches.tiles, sms), hopper_threads, bytes>>>(layer, patches, maps);
  });
}
