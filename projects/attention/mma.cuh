// The rung `mma` is the tiled rung with both of its products on the tensor cores, as in FlashAttention-2. The
// scores come out of the first product in just the order in which the second takes its left operand. So they
// never leave the registers.
#pragma once

#include <ladder/tensor/mma.cuh>

#include "online_softmax.cuh"

// A warp has two sets of 16 queries, so that each load of keys or values feeds twice as many products.
constexpr int mma_threads = 128, sets_in_warp = 2, mma_queries = mma_threads / 32 * sets_in_warp * 16,
              mma_keys = 64;

// So many rows of q, k or v, as swizzled tiles side by side.
template <int rows, int width>
struct Rows {
  static constexpr int across = width / swizzle_width;
  SwizzledTile<rows> tiles[across];
};

template <int width>
struct MmaStorage {
  Rows<mma_queries, width> q;
  Rows<mma_keys, width> k, v;
};

template <int rows, int width>
__device__ void start_fetching(Rows<rows, width>& to, const Matrix<const bf16>& from, unsigned top) {
#pragma unroll
  for (int i = 0; i < to.across; ++i) start_copies<mma_threads>(to.tiles[i], from, top, i * swizzle_width);
  __pipeline_commit();
}

__device__ inline void wait_for_fetches() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

template <int width>
__device__ void add_weighted_values(Accumulators<width> (&out)[sets_in_warp],
                                    const Accumulators<mma_keys> (&weights)[sets_in_warp],
                                    Rows<mma_keys, width>& v) {
  const unsigned row = threadIdx.x % 16, column = threadIdx.x % 32 / 16 * 8;  // in a square of 16 x 16
#pragma unroll
  for (int key = 0; key < mma_keys; key += 16) {
#pragma unroll
    for (int left = 0; left < width; left += 16) {
      const uint4 values = load_matrices<true>(
          v.tiles[left / swizzle_width].chunk_at(key + row, left % swizzle_width + column));
#pragma unroll
      for (int set = 0; set < sets_in_warp; ++set) {
        multiply_add(out[set].pieces[left / 8], weights[set].fragment_at(key), {values.x, values.y});
        multiply_add(out[set].pieces[left / 8 + 1], weights[set].fragment_at(key), {values.z, values.w});
      }
    }
  }
}

// The values are fetched while the keys are in use, and the next keys while the values are.
template <int width>
__global__ void __launch_bounds__(mma_threads) attend_with_mma(Heads heads) {
  __builtin_assume(heads.width == width);
  auto& shared = shared_memory_as<MmaStorage<width>>();
  // Under a causal mask the last queries have the most to do, so they start first.
  const unsigned head = blockIdx.y, top = (gridDim.x - 1 - blockIdx.x) * mma_queries;
  const unsigned own_top = threadIdx.x / 32 * sets_in_warp * 16,
                 keys = heads.keys_seen_by(top + mma_queries - 1);
  start_fetching(shared.q, heads.q_of(head), top);
  start_fetching(shared.k, heads.k_of(head), 0);

  Accumulators<width> out[sets_in_warp];
  OnlineSoftmax softmax[sets_in_warp];
  for (unsigned first_key = 0; first_key < keys; first_key += mma_keys) {
    wait_for_fetches();  // The keys are here, and no warp still reads the last values.
    start_fetching(shared.v, heads.v_of(head), first_key);
    Accumulators<mma_keys> scores[sets_in_warp];
#pragma unroll
    for (int i = 0; i < shared.q.across; ++i)
      multiply_rows(scores, shared.q.tiles[i], own_top, shared.k.tiles[i], 0);

    wait_for_fetches();  // The values are here, and no warp still reads the keys.
    if (first_key + mma_keys < keys) start_fetching(shared.k, heads.k_of(head), first_key + mma_keys);
#pragma unroll
    for (int set = 0; set < sets_in_warp; ++set) {
      mask(scores[set], heads, top + own_top + 16 * set, first_key);
      softmax[set].exponentiate(scores[set], heads);
      softmax[set].rescale(out[set]);
    }
    add_weighted_values(out, scores, shared.v);
  }

#pragma unroll
  for (int set = 0; set < sets_in_warp; ++set) {
    softmax[set].finish(out[set]);
    out[set].store(heads.out_of(head), top + own_top + 16 * set, 0);
  }
}

template <int width>
void with_mma(const Heads& heads) {
  require_sm_80();
  const size_t bytes = ladder::ask_for_shared(attend_with_mma<width>, sizeof(MmaStorage<width>));
  attend_with_mma<width>
      <<<dim3(ladder::blocks_for(heads.queries, mma_queries), heads.count), mma_threads, bytes>>>(heads);
}
