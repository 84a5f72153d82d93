// The last rung's kernels. Their tile may be of several sizes, they can split k among blocks, they take
// either operand transposed, and they do any work that is wanted on each finished sum.
#pragma once

#include <algorithm>
#include <type_traits>

#include "pipeline.cuh"

// ---- Finishing a sum ----

// A *finisher* turns a sum into an element of c while it is still in a register. A kernel of its own would
// have to read c and write it again.
struct Unchanged {
  __device__ float operator()(float sum, size_t /*row*/, size_t /*column*/) const { return sum; }
};

// A layer of a network is activation(a b + bias) + residual. Either array may be null.
template <class Activation>
struct LayerFinisher {
  const bf16* bias;             // one for each column
  Matrix<const bf16> residual;  // It has the shape of c.
  Activation activation{};

  __device__ float operator()(float sum, size_t row, size_t column) const {
    if (bias) sum += __bfloat162float(bias[column]);
    sum = activation(sum);
    return residual.elements ? sum + __bfloat162float(*residual.at(row, column)) : sum;
  }
};

// Sum `i` of a piece lies here in the tile, for the calling thread. layouts.cuh draws it.
__device__ inline ladder::Corner place_of_sum(ladder::Corner tile, int piece, int i) {
  const unsigned row = threadIdx.x % 32 / 4 + i / 2 * 8, column = 8 * piece + threadIdx.x % 4 * 2 + i % 2;
  return {top_of_warp_tile(tile) + row, tile.left + column};
}

// ---- Split-K ----

// A *job* is a whole tile, or one range of the k-tiles of a tile.
struct Job {
  unsigned top, left, first_k_tile, k_tiles;

  __device__ ladder::Corner corner() const { return {top, left}; }
};

// Clusters take tiles in rounds, and the last round is seldom full. *Split-K* cuts each tile of that round
// into several jobs, so that more clusters have work. A second kernel adds up their partial sums, in order.
//
//   ten tiles for four clusters     round 1: 0 1 2 3     round 2: 4 5 6 7     round 3: 8a 9a 8b 9b
struct SplitK {
  // `tiles` are those of whole clusters, of which the GPU has `room` for so many at once. The split tiles'
  // jobs must all fit in one round.
  SplitK(const ladder::Tiles& tiles, unsigned k_tiles, unsigned room, unsigned most_splits)
      : tiles(tiles),
        k_tiles(k_tiles),
        k_tiles_each(ladder::blocks_for(k_tiles, most_splits)),
        splits(ladder::blocks_for(k_tiles, k_tiles_each)),
        split_tiles(splits > 1 ? tiles.count % room : 0),
        whole_tiles(tiles.count - split_tiles),
        jobs(whole_tiles + split_tiles * splits),
        // As in the rung `persistent`, no more start than the rounds need.
        clusters(split_tiles > 0 ? std::min(room, jobs)
                                 : ladder::blocks_for(jobs, ladder::blocks_for(jobs, room))) {}

  // `rank` is the block's place in its cluster, whose blocks lie one above the other.
  __device__ Job job_at(unsigned number, unsigned height, unsigned blocks, unsigned rank) const {
    const bool is_whole = number < whole_tiles;
    const unsigned of_split = number - whole_tiles,
                   tile = is_whole ? number : whole_tiles + of_split % split_tiles;
    const ladder::Corner corner = ladder::Bands{tiles, rows_in_band / (blocks * height)}.corner_of(tile);
    const unsigned top = corner.top + rank * height, left = corner.left;
    if (is_whole) return {top, left, 0, k_tiles};
    const unsigned first = of_split / split_tiles * k_tiles_each;
    return {top, left, first, min(k_tiles_each, k_tiles - first)};
  }

  ladder::Tiles tiles;
  unsigned k_tiles, k_tiles_each, splits, split_tiles, whole_tiles, jobs, clusters;
};

// ---- The kernels ----

// A small tile is soon multiplied, so it needs more stages on their way. It gets as many as fit.
template <class Stage, int blocks>
struct JobStorage {
  static constexpr int warps = Stage::height / 16, most_stages = 12;
  static constexpr int stages_that_fit = (size_t{226} * 1024 - warps * sizeof(StoreBuffers)) / sizeof(Stage);
  using OwnPipeline = Pipeline<Stage, std::min(most_stages, stages_that_fit), blocks>;

  OwnPipeline pipeline;
  StoreBuffers store_buffers[warps];
};

// Partial sums are stored as the consumers hold them, a piece of each thread at a time, so every store is
// coalesced.
template <int width>
__device__ void store_partial_sums(const Accumulators<width>& sums, float4* of_tile, unsigned consumers) {
#pragma unroll
  for (int piece = 0; piece < width / 8; ++piece) {
    const float* four = sums.pieces[piece];
    of_tile[piece * consumers + threadIdx.x] = {four[0], four[1], four[2], four[3]};
  }
}

template <int width, class Finisher>
__device__ void finish_sums(Accumulators<width>& sums, ladder::Corner tile, const Matrix<bf16>& c,
                            const Finisher& finish) {
#pragma unroll
  for (int i = 0; i < width / 2; ++i) {
    const auto [row, column] = place_of_sum(tile, i / 4, i % 4);
    float& sum = sums.pieces[i / 4][i % 4];
    if (c.has(row, column)) sum = finish(sum, row, column);
  }
}

// This is the rung `clusters`, with jobs in place of tiles.
template <class Stage, int blocks, class Finisher>
__global__ void __launch_bounds__(JobStorage<Stage, blocks>::OwnPipeline::threads, 1)
    multiply_jobs(const __grid_constant__ Params params, SplitK schedule, float4* partial_sums,
                  Finisher finish) {
  using OwnPipeline = typename JobStorage<Stage, blocks>::OwnPipeline;
  constexpr bool needs_registers = Stage::height == 128 && Stage::width > 128;

  // A small product is over in microseconds, so all that can be is done before the first barrier.
  if (OwnPipeline::is_producer()) {
    prefetch(params.a), prefetch(params.b);
    if (params.c.has_chunks()) prefetch(params.warp_tiles_of_c);
  }
  const unsigned rank = blockIdx.x % blocks;
  unsigned number = blockIdx.x / blocks;
  Job job = schedule.job_at(number, Stage::height, blocks, rank);
  const auto take_next_job = [&] {
    number += gridDim.x / blocks;
    if (number < schedule.jobs) job = schedule.job_at(number, Stage::height, blocks, rank);
    return number < schedule.jobs;
  };
  auto& shared = shared_memory_as<JobStorage<Stage, blocks>>();
  shared.pipeline.set_up();
  wait_for_earlier_kernel();
  let_dependent_start();

  typename OwnPipeline::State state;
  if (OwnPipeline::is_consumer()) {
    if constexpr (needs_registers) take_registers();
    Epilogue<Stage::width> epilogue(shared.store_buffers[threadIdx.x / 32], params);
    // A tile's stores are spread over the next tile's k-tiles.
    const unsigned k_tiles_between_stores = params.k_tiles >= 32 ? 8 : params.k_tiles >= 8 ? 2 : 1;
    do {
      auto sums = shared.pipeline.consume(state, job.k_tiles, [&](unsigned k_tile) {
        if (((k_tile + 1) & (k_tiles_between_stores - 1)) == 0) epilogue.store_one_tile();
      });
      if (number >= schedule.whole_tiles) {  // A job of a split tile is the block's last.
        const unsigned slot = (number - schedule.whole_tiles) * blocks + rank;
        if (top_of_warp_tile(job.corner()) < params.c.rows)
          store_partial_sums(sums, partial_sums + slot * Stage::height * Stage::width / 4, 2 * Stage::height);
        break;
      }
      if constexpr (!std::is_same_v<Finisher, Unchanged>) finish_sums(sums, job.corner(), params.c, finish);
      epilogue.take(sums, top_of_warp_tile(job.corner()), job.left);
    } while (take_next_job());
    epilogue.store_all();
    wait_for_stores<0>();
  } else {
    if constexpr (needs_registers) give_up_registers();
    if (OwnPipeline::is_producer()) {
      do {
        shared.pipeline.produce(state, params, job.corner(), job.first_k_tile, job.k_tiles);
      } while (take_next_job());
    }
  }
  if constexpr (blocks > 1) sync_cluster();
}

// A block has one piece of a split tile, and its threads have the same four sums as the consumers had.
template <class Finisher>
__global__ void add_splits(const float4* partial_sums, SplitK schedule, Matrix<bf16> c, Finisher finish) {
  const unsigned height = blockDim.x / 2, blocks = schedule.tiles.height / height,
                 pieces = schedule.tiles.width / 8;
  const unsigned slot = blockIdx.x / pieces, piece = blockIdx.x % pieces;
  const ladder::Corner corner =
      schedule.job_at(schedule.whole_tiles + slot / blocks, height, blocks, slot % blocks).corner();
  wait_for_earlier_kernel();
  if (top_of_warp_tile(corner) >= c.rows) return;
  float sums[4] = {};
#pragma unroll 8
  for (unsigned split = 0; split < schedule.splits; ++split) {
    const float4 four = partial_sums[(split * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x];
    sums[0] += four.x, sums[1] += four.y, sums[2] += four.z, sums[3] += four.w;
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const auto [row, column] = place_of_sum(corner, piece, i);
    if (c.has(row, column)) *c.at(row, column) = __float2bfloat16(finish(sums[i], row, column));
  }
}

// ---- The launch ----

// `is_after_padding` lets the first kernel start as a dependent of the one that pads its operands.
template <class Stage, int blocks, class Finisher>
void launch_jobs(const Params& params, const SplitK& schedule, float4* partial_sums, Finisher finish,
                 bool is_after_padding) {
  using Storage = JobStorage<Stage, blocks>;
  const auto kernel = multiply_jobs<Stage, blocks, Finisher>;
  launch_with({.grid = blocks * schedule.clusters,
               .block = Storage::OwnPipeline::threads,
               .shared_bytes = ladder::ask_for_shared(kernel, sizeof(Storage)),
               .cluster = blocks,
               .is_dependent = is_after_padding},
              kernel, params, schedule, partial_sums, finish);
  if (schedule.split_tiles == 0) return;
  launch_with({.grid = schedule.split_tiles * blocks * Stage::width / 8,
               .block = 2 * Stage::height,
               .is_dependent = true},
              add_splits<Finisher>, partial_sums, schedule, params.c, finish);
}
