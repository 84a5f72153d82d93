// The rung `split_cache`, for *decoding*. A model that writes one token at a time has one query for each
// head, and keeps the earlier tokens' keys and values in its *KV cache*. The other rungs give a head to one
// block, and leave most SMs idle. This one splits the keys among many blocks, and then merges their results.
#pragma once

#include <cfloat>
#include <ladder/warp.hpp>

#include "problem.hpp"

// What some of the keys come to: their largest score, and their sum of weights and of weighted values below
// that.
template <int width>
struct Split {
  float most, sum, values[width];
};

// Returns one column of the merger of several splits. This is the online softmax's rescaling once more.
template <int width>
__device__ Split<1> merge(const Split<width>* splits, unsigned count, unsigned column) {
  Split<1> all{-FLT_MAX, 0, {0}};
  for (unsigned i = 0; i < count; ++i) all.most = fmaxf(all.most, splits[i].most);
  for (unsigned i = 0; i < count; ++i) {
    const float factor = __expf(splits[i].most - all.most);
    all.sum += splits[i].sum * factor;
    all.values[0] += splits[i].values[column] * factor;
  }
  return all;
}

// A chunk is the eight values that a lane loads at once.
struct alignas(16) Chunk {
  bf16 values[8];

  static __device__ Chunk at(const bf16* first) {
    const uint4 loaded = *reinterpret_cast<const uint4*>(first);
    return reinterpret_cast<const Chunk&>(loaded);
  }
  __device__ float operator[](int i) const { return values[i]; }
};

constexpr int decode_threads = 256, keys_in_batch = 4;

// A *team* of 8 or 16 lanes reads a row in one go, with a chunk for each lane. It takes several keys at a
// time, to keep enough loads in flight.
template <int width>
__global__ void __launch_bounds__(decode_threads, 2) attend_to_split(Heads heads, Split<width>* splits) {
  constexpr int lanes = width / 8, teams = decode_threads / lanes, keys_of_block = teams * keys_in_batch;
  const unsigned head = blockIdx.y, team = threadIdx.x / lanes, column = threadIdx.x % lanes * 8;
  const Chunk q = Chunk::at(heads.q_of(head).at(0, column));

  float most = -FLT_MAX, sum = 0, out[8] = {};
  for (unsigned first = blockIdx.x * keys_of_block; first < heads.keys; first += gridDim.x * keys_of_block) {
    Chunk k[keys_in_batch], v[keys_in_batch];
#pragma unroll
    for (int i = 0; i < keys_in_batch; ++i) {
      const unsigned key = min(first + i * teams + team, heads.keys - 1);
      k[i] = Chunk::at(heads.k_of(head).at(key, column));
      v[i] = Chunk::at(heads.v_of(head).at(key, column));
    }
#pragma unroll
    for (int i = 0; i < keys_in_batch; ++i) {
      float score = 0;
#pragma unroll
      for (int j = 0; j < 8; ++j) score += q[j] * k[i][j];
      score = ladder::sum_in_all_lanes<lanes>(score) * heads.scale;
      if (first + i * teams + team >= heads.keys) score = -INFINITY;

      const float larger = fmaxf(most, score), factor = __expf(most - larger),
                  weight = __expf(score - larger);
      most = larger, sum = sum * factor + weight;
#pragma unroll
      for (int j = 0; j < 8; ++j) out[j] = out[j] * factor + weight * v[i][j];
    }
  }

  __shared__ Split<width> of_teams[teams];
  if (column == 0) of_teams[team].most = most, of_teams[team].sum = sum;
#pragma unroll
  for (int j = 0; j < 8; ++j) of_teams[team].values[column + j] = out[j];
  __syncthreads();
  if (threadIdx.x >= width) return;
  const Split<1> merged = merge(of_teams, teams, threadIdx.x);
  Split<width>& own = splits[head * gridDim.x + blockIdx.x];
  if (threadIdx.x == 0) own.most = merged.most, own.sum = merged.sum;
  own.values[threadIdx.x] = merged.values[0];
}

// A block takes a head, and a thread a column.
template <int width>
__global__ void merge_splits(Heads heads, const Split<width>* splits, unsigned splits_of_head) {
  const Split<1> merged = merge(splits + blockIdx.x * splits_of_head, splits_of_head, threadIdx.x);
  *heads.out_of(blockIdx.x).at(0, threadIdx.x) = merged.values[0] / merged.sum;
}

// There are as many splits as fill the GPU once, but none so short that merging it would cost more than it
// saves.
template <int width>
void split_cache(Attention& attention) {
  constexpr unsigned least_keys = 256;
  const Heads& heads = attention.heads;
  int blocks_on_sm = 0;
  ladder::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_sm, attend_to_split<width>,
                                                              decode_threads, 0));
  const unsigned room = blocks_on_sm * ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  const unsigned count = std::clamp(room / heads.count, 1u, ladder::blocks_for(heads.keys, least_keys));
  auto* splits = attention.buffers.scratch<Split<width>>("splits", heads.count * count);
  attend_to_split<<<dim3(count, heads.count), decode_threads>>>(heads, splits);
  merge_splits<<<heads.count, width>>>(heads, splits, count);
}
