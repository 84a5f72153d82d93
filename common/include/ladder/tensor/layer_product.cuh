// The matrix product of the two capstones. It is tensor_matmul's, rearranged for a network's layers, whose k
// is short and whose epilogues are long.
#pragma once

#include <ladder/tensor/circular_buffer.cuh>
#include <ladder/tensor/layer_epilogue.cuh>
#include <ladder/tensor/mma.cuh>
#include <ladder/tensor/sequence.cuh>
#include <ladder/tensor/wgmma.cuh>

namespace ladder::tensor {

// The product is m x n. Operand a has m *lines* and b has n, each of k elements, and c[i][j] is the dot
// product of a's line i and b's line j. The lines of a *k-major* operand are its rows in memory, and
// otherwise its columns. A row must be a multiple of 8 elements.
template <class Half, bool k_major>
struct Operand {
  static constexpr bool is_k_major = k_major;
  Matrix<const Half> matrix;

  __host__ __device__ unsigned lines() const { return is_k_major ? matrix.rows : matrix.columns; }
  __host__ __device__ unsigned k() const { return is_k_major ? matrix.columns : matrix.rows; }
};

template <class Half>
Operand<std::remove_const_t<Half>, true> rows_of(Half* elements, size_t rows, size_t columns) {
  return {{elements, rows, columns}};
}
template <class Half>
Operand<std::remove_const_t<Half>, false> columns_of(Half* elements, size_t rows, size_t columns) {
  return {{elements, rows, columns}};
}

// A stage has 64 steps along k of a tile's lines, in squares of 64 x 64.
struct LayerStage {
  SwizzledTile<swizzle_width> a[2], b[2];
};

// A *job* is one tile, over one split's share of k.
struct LayerJobs {
  LayerJobs(unsigned rows, unsigned columns, unsigned k, unsigned splits)
      : rows(rows),
        columns(columns),
        across(blocks_for(columns, layer_tile)),
        tiles(across * blocks_for(rows, layer_tile)),
        count(tiles * splits),
        k_tiles(blocks_for(k, size_t{splits} * swizzle_width)) {}

  __device__ Place corner_of(unsigned job) const {
    return {job % tiles / across * layer_tile, job % across * layer_tile, job / tiles};
  }

  // Calls start(square, its operand's number, its top, its left) for the four squares of a job's k-tile.
  template <bool a_is_k_major, bool b_is_k_major, class Start>
  __device__ void for_each_square(LayerStage& stage, Place corner, unsigned k_tile, Start start) const {
    const unsigned k = (corner.split * k_tiles + k_tile) * swizzle_width;
#pragma unroll
    for (unsigned i = 0; i < 2; ++i) {
      const unsigned of_a = corner.row + i * swizzle_width, of_b = corner.column + i * swizzle_width;
      start(stage.a[i], 0, a_is_k_major ? of_a : k, a_is_k_major ? k : of_a);
      start(stage.b[i], 1, b_is_k_major ? of_b : k, b_is_k_major ? k : of_b);
    }
  }

  unsigned rows, columns, across, tiles, count, k_tiles;
};

// ---- From sm_80 on ----

constexpr unsigned layer_mma_threads = 128;

// Loads 16 lines for 16 steps along k, in the order in which mma takes its left operand.
template <bool is_k_major>
__device__ uint4 load_lines(SwizzledTile<swizzle_width>& square, unsigned line, unsigned step) {
  const unsigned lane = threadIdx.x % 32;
  if constexpr (is_k_major)
    return load_matrices<false>(square.chunk_at(line + lane % 16, step + lane / 16 * 8));
  return load_matrices<true>(square.chunk_at(step + lane % 8 + lane / 16 * 8, line + lane % 16 / 8 * 8));
}

// Adds 16 steps along k to a warp's sums. `a` is its 16 lines, and b's lines are in squares side by side.
template <class Half, bool b_is_k_major, int width>
__device__ void multiply_lines(Accumulators<width>& sums, uint4 a, SwizzledTile<swizzle_width>* b,
                               unsigned step) {
#pragma unroll
  for (int line = 0; line < width; line += 16) {
    const uint4 of_b = load_lines<b_is_k_major>(b[line / swizzle_width], line % swizzle_width, step);
    multiply_add<Half>(sums.pieces[line / 8], a, {of_b.x, of_b.z});
    multiply_add<Half>(sums.pieces[line / 8 + 1], a, {of_b.y, of_b.w});
  }
}

// An SM holds two blocks, so one multiplies while the other waits for its copies.
template <class Half, bool a_is_k_major, bool b_is_k_major, class Epilogue>
__global__ void __launch_bounds__(layer_mma_threads, 2)
    multiply_layer_with_mma(LaunchInfo launch, Matrix<const Half> a, Matrix<const Half> b, LayerJobs jobs,
                            Epilogue epilogue) {
  __shared__ LayerStage stage;
  __shared__ RowBuffer row_buffers[layer_mma_threads / 32];
  const Place tile = jobs.corner_of(blockIdx.x);
  TileSums sums;
  launch.wait();
  for (unsigned k_tile = 0; k_tile < jobs.k_tiles; ++k_tile) {
    jobs.for_each_square<a_is_k_major, b_is_k_major>(
        stage, tile, k_tile, [&](auto& square, int which, unsigned top, unsigned left) {
          start_copies<layer_mma_threads>(square, which == 0 ? a : b, top, left);
        });
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
#pragma unroll 1
    for (int step = 0; step < swizzle_width; step += 16) {
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        const uint4 of_a = load_lines<a_is_k_major>(stage.a[i], threadIdx.x / 32 * 16, step);
        multiply_lines<Half, b_is_k_major>(sums[i], of_a, stage.b, step);
      }
    }
    __syncthreads();
  }
  TileEpilogue<Half, Epilogue>(epilogue, tile, jobs.rows, jobs.columns)
      .finish(sums, row_buffers[threadIdx.x / 32]);
}

template <class Half, bool a_is_k_major, bool b_is_k_major, class Epilogue>
void multiply_with_mma(Sequence& sequence, const char* part, Operand<Half, a_is_k_major> a,
                       Operand<Half, b_is_k_major> b, const Epilogue& epilogue, unsigned splits) {
  require_sm_80();
  const LayerJobs jobs(a.lines(), b.lines(), a.k(), splits);
  sequence.launch(part, {jobs.count, layer_mma_threads},
                  multiply_layer_with_mma<Half, a_is_k_major, b_is_k_major, Epilogue>, a.matrix, b.matrix,
                  jobs, epilogue);
}

// ---- On Hopper ----

// In tensor_matmul both warpgroups work on one tile, and the tensor cores rest during its epilogue. Here each
// has a tile of its own, and they take turns, which is called *ping-pong*: one multiplies while the other
// does its epilogue. Clusters measured no faster. With tiles this small, the likely limit is shared memory's
// bandwidth, and not L2's.

constexpr unsigned layer_hopper_threads = 3 * threads_in_warpgroup;

struct LayerStorage {
  CircularBuffer<LayerStage, 6> stages;
  RowBuffer row_buffers[8];
  Barrier has_multiplied[2];  // A phase of each is one job of that warpgroup.
};

struct LayerMaps {
  CUtensorMap of_operands[2];
};

template <bool a_is_k_major, bool b_is_k_major>
__device__ void produce_layer(LayerStorage& shared, const LayerMaps& maps, const LayerJobs& jobs) {
  unsigned count = 0;
  for (unsigned job = blockIdx.x; job < jobs.count; job += gridDim.x) {
    const Place tile = jobs.corner_of(job);
    for (unsigned k_tile = 0; k_tile < jobs.k_tiles; ++k_tile) {
      shared.stages.fill(count++, [&](LayerStage& stage, Barrier& landed) {
        jobs.for_each_square<a_is_k_major, b_is_k_major>(
            stage, tile, k_tile, [&](auto& square, int which, int top, int left) {
              start_load(&square, maps.of_operands[which], top, left, landed);
            });
      });
    }
  }
}

template <class Half, bool a_is_k_major, bool b_is_k_major>
__device__ void start_layer_products(TileSums& sums, const LayerStage& stage) {
  const uint64_t b = describe(stage.b[0].chunks[0]);
  begin_wgmmas();
#pragma unroll
  for (int step = 0; step < swizzle_width; step += 16) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      start_wgmma<a_is_k_major, b_is_k_major, true, Half>(
          sums[i], describe(stage.a[i].chunks[0]) + chunks_to(step, a_is_k_major),
          b + chunks_to(step, b_is_k_major));
    }
  }
  commit_wgmmas();
}

template <class Half, bool a_is_k_major, bool b_is_k_major, class Epilogue>
__device__ void consume_layer(LayerStorage& shared, const LayerJobs& jobs, const Epilogue& epilogue) {
  const unsigned own = warp_index() / 4;
  __builtin_assume(jobs.k_tiles > 0);  // If the loop could be skipped, nvcc would wait after every wgmma.
  for (unsigned round = own; blockIdx.x + round * gridDim.x < jobs.count; round += 2) {
    TileEpilogue<Half, Epilogue> own_epilogue(epilogue, jobs.corner_of(blockIdx.x + round * gridDim.x),
                                              jobs.rows, jobs.columns);
    TileSums sums;
    if (round > 0) shared.has_multiplied[1 - own].wait_for_end_of((round - 1) / 2);
    unsigned count = round * jobs.k_tiles;
    for (unsigned k_tile = 0; k_tile < jobs.k_tiles; ++k_tile, ++count) {
      start_layer_products<Half, a_is_k_major, b_is_k_major>(sums, shared.stages.wait_until_full(count));
      if (k_tile + 1 == jobs.k_tiles && threadIdx.x % 32 == 0) shared.has_multiplied[own].arrive();
      wait_for_products<1>(sums[0]);
      if (k_tile > 0) shared.stages.release(count - 1);
    }
    wait_for_products<0>(sums[0]), wait_for_products<0>(sums[1]);
    shared.stages.release(count - 1);
    own_epilogue.finish(sums, shared.row_buffers[warp_index()]);
  }
}

template <class Half, bool a_is_k_major, bool b_is_k_major, class Epilogue>
__global__ void __launch_bounds__(layer_hopper_threads, 1)
    multiply_layer_on_hopper(LaunchInfo launch, const __grid_constant__ LayerMaps maps, LayerJobs jobs,
                             Epilogue epilogue) {
  if constexpr (has_sm_90a) {
    auto& shared = shared_memory_as<LayerStorage>();
    if (threadIdx.x == 0) {
      for (const CUtensorMap& map : maps.of_operands) prefetch(map);
      for (Barrier& barrier : shared.has_multiplied) barrier.set_up(4);
      shared.stages.set_up(4);
    }
    __syncthreads();
    launch.wait();
    if (warp_index() < 8) {
      take_registers();
      consume_layer<Half, a_is_k_major, b_is_k_major>(shared, jobs, epilogue);
    } else {
      give_up_registers();
      if (warp_index() == 8 && is_elected()) produce_layer<a_is_k_major, b_is_k_major>(shared, maps, jobs);
    }
  }
}

template <class Half, bool a_is_k_major, bool b_is_k_major, class Epilogue>
void multiply_on_hopper(Sequence& sequence, const char* part, Operand<Half, a_is_k_major> a,
                        Operand<Half, b_is_k_major> b, const Epilogue& epilogue, unsigned splits) {
  const LayerJobs jobs(a.lines(), b.lines(), a.k(), splits);
  const unsigned sms = device_attribute(cudaDevAttrMultiProcessorCount);
  const auto kernel = multiply_layer_on_hopper<Half, a_is_k_major, b_is_k_major, Epilogue>;
  sequence.launch(part,
                  {.grid = std::min(jobs.count, sms),
                   .block = layer_hopper_threads,
                   .shared_bytes = ask_for_shared(kernel, sizeof(LayerStorage))},
                  kernel, LayerMaps{{map_of(a.matrix, swizzle_width), map_of(b.matrix, swizzle_width)}}, jobs,
                  epilogue);
}

// ---- On either ----

template <class A, class B, class Epilogue>
void multiply_layer(Sequence& sequence, const char* part, A a, B b, const Epilogue& epilogue,
                    unsigned splits = 1) {
  if (loaded_instructions().sm_90a) return multiply_on_hopper(sequence, part, a, b, epilogue, splits);
  multiply_with_mma(sequence, part, a, b, epilogue, splits);
}

// Returns how many splits of k would give every SM a job, for a product that has few tiles.
inline unsigned splits_to_fill_device(unsigned rows, unsigned columns, unsigned k) {
  const LayerJobs whole(rows, columns, k, 1);
  const unsigned sms = device_attribute(cudaDevAttrMultiProcessorCount);
  return std::clamp(sms / whole.count, 1u, whole.k_tiles);
}

}  // namespace ladder::tensor
