// The rungs `specialised` and `overlapped`, for Hopper, after FlashAttention-3. As in tensor_matmul, one
// thread has the TMA fetch tiles, and two warpgroups multiply them with wgmma. Each warpgroup has 64 queries.
#pragma once

#include <ladder/tensor/circular_buffer.cuh>
#include <ladder/tensor/wgmma.cuh>

#include "mma.cuh"
#include "online_softmax.cuh"

constexpr int tile_rows = 128;  // of queries, keys and values alike
constexpr int consumer_warps = tile_rows / 16, hopper_threads = 32 * consumer_warps + threads_in_warpgroup;

// The maps take all the heads as one tall matrix. A head's last tile may then end in the next head's rows,
// which the mask leaves out.
struct Maps {
  CUtensorMap q, k, v;
};

// With two tiles of queries, the next job's can arrive during this one. Narrow heads leave room for more
// keys.
template <int width>
struct HopperStorage {
  CircularBuffer<Rows<tile_rows, width>, 2> q;
  CircularBuffer<Rows<tile_rows, width>, 256 / width> k, v;
};

// ---- Sharing out the work ----

// A job is one tile of queries.
struct Job {
  unsigned head, top, key_tiles;
};

// Under a causal mask, late queries have more keys than early ones. So the first tile is paired with the
// last, the second with the last but one, and so on. Every pair is then the same amount of work.
__host__ __device__ inline unsigned pairs_or_tiles(const Heads& heads) {
  const unsigned tiles = (heads.queries + tile_rows - 1) / tile_rows;
  return heads.is_causal ? (tiles + 1) / 2 : tiles;
}

// A block stays for many jobs. Neighbouring blocks work on the same head, so they find its keys in L2.
template <class Work>
__device__ void for_each_job(const Heads& heads, Work work_on) {
  const unsigned in_head = pairs_or_tiles(heads), last_tile = (heads.queries - 1) / tile_rows;
  for (unsigned item = blockIdx.x; item < heads.count * in_head; item += gridDim.x) {
    const unsigned early = item % in_head;
#pragma unroll 1
    for (unsigned tile = heads.is_causal ? last_tile - early : early;; tile = early) {
      const unsigned top = tile * tile_rows, keys = heads.keys_seen_by(top + tile_rows - 1);
      work_on(Job{item / in_head, top, (keys + tile_rows - 1) / tile_rows});
      if (tile == early) break;
    }
  }
}

// ---- The producer ----

// A job's keys go from the last tile to the first. Only the last can need a mask, so the main loop has none.
template <int width>
__device__ void produce(HopperStorage<width>& shared, const Heads& heads, const Maps& maps) {
  const auto fetch = [](auto& buffer, unsigned turn, const CUtensorMap& map, unsigned top) {
    buffer.fill(turn, [&](Rows<tile_rows, width>& rows, Barrier& landed) {
      for (int i = 0; i < rows.across; ++i) start_load(&rows.tiles[i], map, top, i * swizzle_width, landed);
    });
  };
  unsigned jobs_done = 0, turn = 0;
  for_each_job(heads, [&](Job job) {
    fetch(shared.q, jobs_done++, maps.q, job.head * heads.queries + job.top);
    for (unsigned done = 0; done < job.key_tiles; ++done, ++turn) {
      const unsigned top = job.head * heads.keys + (job.key_tiles - 1 - done) * tile_rows;
      fetch(shared.k, turn, maps.k, top);
      fetch(shared.v, turn, maps.v, top);
    }
  });
}

// ---- The consumers ----

// Starts scores = q k^T, for the warpgroup's queries.
template <int width>
__device__ void start_scores(Accumulators<tile_rows>& scores, const Rows<tile_rows, width>& q,
                             const Rows<tile_rows, width>& k) {
  const uint64_t a = describe(q.tiles[0].chunks[warp_index() / 4 * rows_of_warpgroup]),
                 b = describe(k.tiles[0].chunks[0]);
  begin_wgmmas();
  start_wgmma<true, true, false>(scores, a, b);  // The first replaces the old scores.
#pragma unroll
  for (int step = 16; step < width; step += 16) {
    const int chunks = step / swizzle_width * sizeof q.tiles[0] / 16 + chunks_to(step % swizzle_width, true);
    start_wgmma<true, true>(scores, a + chunks, b + chunks);
  }
  commit_wgmmas();
}

// A tile's weights, rounded to bf16. wgmma takes them straight from registers.
struct Weights {
  __device__ explicit Weights(const Accumulators<tile_rows>& scores) {
#pragma unroll
    for (int i = 0; i < tile_rows / 16; ++i) fragments[i] = scores.fragment_at(16 * i);
  }

  uint4 fragments[tile_rows / 16];
};

// Starts out += weights v.
template <int width>
__device__ void start_values(Accumulators<width>& out, const Weights& weights,
                             const Rows<tile_rows, width>& v) {
  const uint64_t b = describe<tile_rows>(v.tiles[0].chunks[0]);
  begin_wgmmas();
#pragma unroll
  for (int i = 0; i < tile_rows / 16; ++i)
    start_wgmma(out, weights.fragments[i], b + chunks_to(16 * i, false));
  commit_wgmmas();
}

// The two warpgroups take turns to start their products, which is called *ping-pong*. One then does its
// softmax while the tensor cores work for the other. Besides barrier 0, which __syncthreads() uses, a block
// has 15 more. A warpgroup waits at its own, and arrives at the other's without waiting.
__device__ inline void wait_for_turn() {
  asm volatile("bar.sync %0, %1;" ::"r"(1 + warp_index() / 4), "n"(32 * consumer_warps) : "memory");
}
__device__ inline void pass_turn() {
  asm volatile("bar.arrive %0, %1;" ::"r"(2 - warp_index() / 4), "n"(32 * consumer_warps) : "memory");
}

template <int width, bool overlaps>
__device__ void consume(HopperStorage<width>& shared, const Heads& heads) {
  unsigned jobs_done = 0, turn = 0;
  for_each_job(heads, [&](Job job) {
    const unsigned own_top = job.top + 16 * warp_index();
    const auto& q = shared.q.wait_until_full(jobs_done);
    Accumulators<tile_rows> scores;
    Accumulators<width> out;
    OnlineSoftmax softmax;

    start_scores(scores, q, shared.k.wait_until_full(turn));
    wait_for_products<0>(scores);
    shared.k.release(turn);
    mask(scores, heads, own_top, (job.key_tiles - 1) * tile_rows);
    softmax.exponentiate(scores, heads);

    // Waits for the values that are being added. The output can then be rescaled, and the next weights made.
    const auto next_weights = [&](unsigned tiles_scored) {
      wait_for_products<0>(out);
      if (tiles_scored > 1) shared.v.release(turn - 1);
      softmax.rescale(out);
      return Weights(scores);
    };

    // Each round scores the next keys, and adds the values for the keys before. The wait for those comes at
    // the top of the next round. At the bottom of this one, the compiler would move it above the softmax.
    for (unsigned scored = 1; scored < job.key_tiles; ++scored, ++turn) {
      const auto& k = shared.k.wait_until_full(turn + 1);
      const Weights weights = next_weights(scored);
      if (overlaps) wait_for_turn();
      start_scores(scores, q, k);
      start_values(out, weights, shared.v.wait_until_full(turn));
      if (overlaps) pass_turn();

      // The softmax needs only the scores. To overlap, it goes ahead while the values are still being added.
      wait_for_products<overlaps ? 1 : 0>(scores);
      shared.k.release(turn + 1);
      softmax.exponentiate(scores, heads);
    }
    shared.q.release(jobs_done++);

    const Weights weights = next_weights(job.key_tiles);
    start_values(out, weights, shared.v.wait_until_full(turn));
    wait_for_products<0>(out);
    shared.v.release(turn++);
    softmax.finish(out);
    out.store(heads.out_of(job.head), own_top, 0);
  });
}

template <int width, bool overlaps>
__global__ void __launch_bounds__(hopper_threads, 1)
    attend_on_hopper(Heads heads, const __grid_constant__ Maps maps) {
  __builtin_assume(heads.width == width);
  auto& shared = shared_memory_as<HopperStorage<width>>();
  if (threadIdx.x == 0) {
    shared.q.set_up(consumer_warps);
    shared.k.set_up(consumer_warps);
    shared.v.set_up(consumer_warps);
  }
  __syncthreads();

  if (warp_index() < consumer_warps) {
    take_registers();
    const bool is_first = warp_index() < 4;
    if (overlaps && !is_first) pass_turn();
    consume<width, overlaps>(shared, heads);
    if (overlaps && is_first) wait_for_turn();  // This takes the turn that was passed last.
  } else {
    give_up_registers();
    if (warp_index() == consumer_warps && is_elected()) produce(shared, heads, maps);
  }
}

template <int width, bool overlaps>
void on_hopper(const Heads& heads) {
  require_sm_90a();
  const auto map = [&](const bf16* array, size_t rows) {
    return map_of(Matrix<const bf16>{array, heads.count * rows, width}, tile_rows);
  };
  const Maps maps{map(heads.q, heads.queries), map(heads.k, heads.keys), map(heads.v, heads.keys)};
  const auto kernel = attend_on_hopper<width, overlaps>;
  const unsigned sms = ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  const size_t bytes = ladder::ask_for_shared(kernel, sizeof(HopperStorage<width>));
  kernel<<<std::min(heads.count * pairs_or_tiles(heads), sms), hopper_threads, bytes>>>(heads, maps);
}
