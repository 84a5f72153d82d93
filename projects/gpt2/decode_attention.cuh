// The phase in which one token attends to the KV cache. It is the attention project's rung `split_cache`, but
// the next phase merges the splits, as it takes its input.
#pragma once

#include "decode_input.cuh"

// A *team* of 8 lanes takes a key at a time, and each lane has 8 of its columns.
constexpr unsigned teams = decode_threads / 8, keys_of_team = 2;

// A lane's chunks of a few keys and their values. The last place is for the token's own.
struct KeyBatch {
  static constexpr int count = keys_of_team + 1;
  uint4 keys[count] = {}, values[count] = {};
  bool is_seen[count] = {};
};

// A lane's share of the online softmax.
struct Running {
  float most = -FLT_MAX, sum = 0;
  float4 low{}, high{};

  __device__ void raise_to(float larger) {
    const float factor = power_of_two(most - larger);
    most = larger, sum *= factor, low = low * factor, high = high * factor;
  }

  // Scores are kept times log2(e), and 8 is the root of head_width. The whole warp must call it.
  __device__ void take(const float4* query, const KeyBatch& batch) {
    float scores[KeyBatch::count], largest = most;
#pragma unroll
    for (int i = 0; i < KeyBatch::count; ++i) {
      const uint4 key = batch.keys[i];
      const float own = add_dot(0, query[0], widen<fp16>({key.x, key.y})) +
                        add_dot(0, query[1], widen<fp16>({key.z, key.w}));
      const float score = ladder::sum_in_all_lanes<8>(own) * (log2_of_e / 8);
      largest = fmaxf(largest, scores[i] = batch.is_seen[i] ? score : -INFINITY);
    }
    raise_to(largest);
#pragma unroll
    for (int i = 0; i < KeyBatch::count; ++i) {
      const uint4 value = batch.values[i];
      const float weight = power_of_two(scores[i] - most);
      sum += weight;
      low = low + widen<fp16>({value.x, value.y}) * weight,
      high = high + widen<fp16>({value.z, value.w}) * weight;
    }
  }

  // Merges the warp's four teams.
  __device__ void write_for_warp(Split& split) {
    float largest = most;
    for (const int stride : {8, 16})
      largest = fmaxf(largest, __shfl_xor_sync(ladder::all_lanes, largest, stride));
    raise_to(largest);
    for (const int stride : {8, 16}) sum += __shfl_xor_sync(ladder::all_lanes, sum, stride);
    low = sum_across_lanes<8>(low), high = sum_across_lanes<8>(high);
    const size_t lane = threadIdx.x % 32;
    if (lane < 8) split.values[2 * lane] = low, split.values[2 * lane + 1] = high;
    if (lane == 0) split.most_and_sum = {most, sum, 0, 0};
  }
};

__device__ inline uint4 chunk_of(const float4* two_fours) {
  const uint2 low = narrow<fp16>(two_fours[0]), high = narrow<fp16>(two_fours[1]);
  return {low.x, low.y, high.x, high.y};
}

template <class Source>
__device__ void attend(const Decoding& decoding, unsigned layer, unsigned position, DecodeStorage& shared) {
  const size_t of_layer = size_t{layer} * decoding.activation_stride;
  const float* all_qkv = decoding.products[Phase::qkv].out + of_layer;
  auto* splits =
      reinterpret_cast<Split*>(const_cast<float*>(decoding.products[Phase::projection].in) + of_layer);
  const unsigned team = threadIdx.x / 8, column = threadIdx.x % 8 * 8, width = decoding.model.width();
#pragma unroll 1
  for (unsigned job = blockIdx.x; job < decoding.model.heads * splits_of_head; job += gridDim.x) {
    const unsigned head = job / splits_of_head, split = job % splits_of_head;
    const auto in_cache = [&](Cache::Kind kind, unsigned key) {
      return reinterpret_cast<uint4*>(decoding.step.cache.row_of(layer, kind, 0, 0) +
                                      (key * width + head * head_width + column));
    };
    const auto load_batch = [&](unsigned first) {
      KeyBatch batch;
#pragma unroll
      for (unsigned i = 0, key = first + team; i < keys_of_team; ++i, key += teams) {
        batch.is_seen[i] = key < position;
        if (key < position)
          batch.keys[i] = *in_cache(Cache::keys, key), batch.values[i] = *in_cache(Cache::values, key);
      }
      return batch;
    };

    // The earlier tokens' keys need no input, so their loads start before the wait for the query.
    constexpr unsigned keys_at_once = teams * keys_of_team, stride = splits_of_head * keys_at_once;
    KeyBatch batch = load_batch(split * keys_at_once);

    // The token's own key and value are not in the cache yet. One team takes them, and puts them there.
    const bool has_own_key = split == splits_of_head - 1 && team == teams - 1;
    const float* own = all_qkv + (head * head_width + column);
    float4 fours[6];  // two each of the query, the key and the value
    receive<Source>(
        fours, [&](int i) { return reinterpret_cast<const float4*>(own + size_t{width} * (i / 2)) + i % 2; },
        [&](int i) { return i < 2 || has_own_key; });
    const uint4 own_key = batch.keys[keys_of_team] = chunk_of(fours + 2),
                own_value = batch.values[keys_of_team] = chunk_of(fours + 4);
    batch.is_seen[keys_of_team] = has_own_key;
    if (has_own_key)
      *in_cache(Cache::keys, position) = own_key, *in_cache(Cache::values, position) = own_value;

    Running running;
#pragma unroll 1
    for (unsigned first = split * keys_at_once + stride; first < position; first += stride) {
      const KeyBatch next = load_batch(first);
      running.take(fours, batch);
      batch = next;
    }
    running.take(fours, batch);

    running.write_for_warp(shared.of_warps[threadIdx.x / 32]);
    sync_decoders();
    if (threadIdx.x < fours_in_head) {
      float4 of_warps[2 * decode_warps];
#pragma unroll
      for (int i = 0; i < 2 * decode_warps; ++i)
        of_warps[i] = *Merged::address_of(i, shared.of_warps, threadIdx.x);
      const Merged merged(of_warps);
      send(&splits[job].values[threadIdx.x], merged.values);
      if (threadIdx.x == 0) send(&splits[job].most_and_sum, {merged.most, merged.sum, 0, 0});
    }
    sync_decoders();
  }
}
