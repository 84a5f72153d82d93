// Causal FlashAttention for a prompt, straight from the KV cache. It is the attention project's rung `mma`,
// for one width, and on Hopper its two products use wgmma.
#pragma once

#include <cfloat>
#include <ladder/tensor/layer_product.cuh>

#include "gelu.cuh"
#include "model.hpp"

// A warp has 16 queries, and a block takes the keys 64 at a time.
constexpr unsigned attention_threads = 256, queries_of_block = 128, keys_in_tile = 64, key_stages = 3;
using HeadTile = SwizzledTile<keys_in_tile>;

struct AttentionStorage {
  HeadTile q[2], k[key_stages], v[key_stages];
};

// scores = q k^T
template <bool uses_wgmma>
__device__ void score_keys(Accumulators<keys_in_tile>& scores, HeadTile& q, HeadTile& k) {
  if constexpr (uses_wgmma) begin_wgmmas();
#pragma unroll
  for (int step = 0; step < head_width; step += 16) {
    if constexpr (uses_wgmma) {
      start_wgmma<true, true, true, fp16>(scores, describe(q.chunks[0]) + chunks_to(step, true),
                                          describe(k.chunks[0]) + chunks_to(step, true));
    } else {
      multiply_lines<fp16, true>(scores, load_lines<true>(q, threadIdx.x / 32 % 4 * 16, step), &k, step);
    }
  }
  if constexpr (uses_wgmma) commit_wgmmas(), wait_for_products<0>(scores);
}

// out += weights v
template <bool uses_wgmma>
__device__ void add_values(Accumulators<head_width>& out, const Accumulators<keys_in_tile>& weights,
                           HeadTile& v) {
  uint4 fragments[keys_in_tile / 16];
#pragma unroll
  for (int i = 0; i < keys_in_tile / 16; ++i) fragments[i] = weights.template fragment_at<fp16>(16 * i);
  if constexpr (uses_wgmma) begin_wgmmas();
#pragma unroll
  for (int i = 0; i < keys_in_tile / 16; ++i) {
    if constexpr (uses_wgmma) {
      start_wgmma<fp16>(out, fragments[i], describe(v.chunks[0]) + chunks_to(16 * i, false));
    } else {
      multiply_lines<fp16, false>(out, fragments[i], &v, 16 * i);
    }
  }
  if constexpr (uses_wgmma) commit_wgmmas(), wait_for_products<0>(out);
}

// The online softmax for one of a lane's two rows, which four lanes share.
struct RowSoftmax {
  float most = -FLT_MAX, sum = 0;

  // Turns the row's scores into weights, and rescales its output so far. The row sees the tile's keys up to
  // `last_key`.
  __device__ void take(Accumulators<keys_in_tile>& scores, Accumulators<head_width>& out, int half,
                       bool is_masked, int last_key) {
    constexpr float scale = log2_of_e / 8;  // 8 is the root of head_width
    const auto at = [=](Accumulators<64>& sums, int i) -> float& {
      return sums.pieces[i / 2][2 * half + i % 2];
    };
    const int last_of_lane = last_key - static_cast<int>(threadIdx.x % 4 * 2);
    if (is_masked) {
#pragma unroll
      for (int i = 0; i < 16; ++i)
        at(scores, i) = i / 2 * 8 + i % 2 <= last_of_lane ? at(scores, i) : -INFINITY;
    }
    float largest = at(scores, 0);
#pragma unroll
    for (int i = 1; i < 16; ++i) largest = fmaxf(largest, at(scores, i));
    const float larger = fmaxf(most, ladder::max_in_all_lanes<4>(largest) * scale),
                factor = power_of_two(most - larger);
    most = larger, sum *= factor;
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      sum += at(scores, i) = power_of_two(fmaf(at(scores, i), scale, -most));
      at(out, i) *= factor;
    }
  }
};

// Each array has a row for each token of the batch, with the heads side by side.
struct Prompts {
  unsigned batch, length, heads;
  const fp16 *q, *k, *v;
  fp16* out;
};

template <bool uses_wgmma>
__global__ void __launch_bounds__(attention_threads, 2) attend_to_prompt(LaunchInfo launch, Prompts prompts) {
  auto& shared = shared_memory_as<AttentionStorage>();
  // The last queries have the most keys, so they start first.
  const unsigned all_heads = prompts.batch * prompts.heads, head = blockIdx.x % all_heads,
                 top = (gridDim.x - 1 - blockIdx.x) / all_heads * queries_of_block;
  const unsigned length = prompts.length, width = prompts.heads * head_width;
  const size_t corner =
      size_t{head / prompts.heads} * length * width + size_t{head % prompts.heads} * head_width;
  const unsigned tiles = (min(top + queries_of_block, length) + keys_in_tile - 1) / keys_in_tile;

  // Rows past the end repeat the last. The mask hides such keys, and such queries are never stored.
  const auto start_copying = [&](HeadTile& tile, const fp16* array, unsigned first) {
#pragma unroll
    for (unsigned down = 0; down < keys_in_tile; down += attention_threads / 8) {
      const unsigned row = down + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
      __pipeline_memcpy_async(tile.chunk_at(row, column),
                              array + corner + (min(first + row, length - 1) * width + column),
                              sizeof(uint4));
    }
  };
  const auto fetch = [&](unsigned tile) {
    if (tile < tiles) {
      start_copying(shared.k[tile % key_stages], prompts.k, tile * keys_in_tile);
      start_copying(shared.v[tile % key_stages], prompts.v, tile * keys_in_tile);
    }
    __pipeline_commit();
  };
  launch.wait();
  start_copying(shared.q[0], prompts.q, top), start_copying(shared.q[1], prompts.q, top + 64);
  for (unsigned tile = 0; tile + 1 < key_stages; ++tile) fetch(tile);

  const unsigned warp = warp_index(), own_top = top + warp / 4 * 64,
                 upper = top + warp * 16 + threadIdx.x % 32 / 4;
  Accumulators<head_width> sums;
  RowSoftmax softmax[2];
  for (unsigned tile = 0; tile < tiles; ++tile) {
    __pipeline_wait_prior(key_stages - 2);
    fence_async_proxy();
    __syncthreads();  // This tile is here, and no warp still reads the last one.
    fetch(tile + key_stages - 1);
    const unsigned first_key = tile * keys_in_tile;
    if (first_key > own_top) break;
    Accumulators<keys_in_tile> scores;
    score_keys<uses_wgmma>(scores, shared.q[warp / 4], shared.k[tile % key_stages]);
#pragma unroll
    for (int half = 0; half < 2; ++half)
      softmax[half].take(scores, sums, half, first_key == own_top,
                         static_cast<int>(upper + 8 * half - first_key));
    add_values<uses_wgmma>(sums, scores, shared.v[tile % key_stages]);
  }

  // The warp's queries are done with, and their place serves to bring each row of the output together.
  HeadTile& rows = shared.q[warp / 4];
  const unsigned lane = threadIdx.x % 32, first_row = warp % 4 * 16;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const float scale = __fdividef(1, ladder::sum_in_all_lanes<4>(softmax[half].sum));
#pragma unroll
    for (int piece = 0; piece < head_width / 8; ++piece) {
      const float* pair = &sums.pieces[piece][2 * half];
      auto* pairs = reinterpret_cast<unsigned*>(rows.chunk_at(first_row + 8 * half + lane / 4, 8 * piece));
      pairs[lane % 4] = pack<fp16>(pair[0] * scale, pair[1] * scale);
    }
  }
  __syncwarp();
#pragma unroll
  for (unsigned down = 0; down < 16; down += 4) {
    const unsigned row = first_row + down + lane / 8, column = lane % 8 * 8;
    if (own_top + row < length)
      *reinterpret_cast<uint4*>(prompts.out + corner + ((own_top + row) * width + column)) =
          *rows.chunk_at(row, column);
  }
}

inline void attend_to_prompts(Sequence& sequence, const Prompts& prompts, bool uses_wgmma) {
  const auto kernel = uses_wgmma ? attend_to_prompt<true> : attend_to_prompt<false>;
  sequence.launch(
      "attention",
      {.grid = prompts.batch * prompts.heads * ladder::blocks_for(prompts.length, queries_of_block),
       .block = attention_threads,
       .shared_bytes = ladder::ask_for_shared(kernel, sizeof(AttentionStorage))},
      kernel, prompts);
}
