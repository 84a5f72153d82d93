// The six rungs for Hopper, in order. hopper_instructions.cuh has the instructions that they use.
#pragma once

#include <ladder/bands.hpp>

#include "hopper_instructions.cuh"

// ---- The pipeline ----

// All these rungs share a circular *pipeline* of four stages, which the TMA fills and wgmma empties.

constexpr int pipeline_stages = 4, multiplying_warps = 8, multiplying_threads = 32 * multiplying_warps;

// A kernel takes this as a __grid_constant__, so that the TMA can read the maps where they lie.
struct Params {
  explicit Params(const Product<bf16>& product)
      : a(map_of(product.a, WideStage::height)),
        b(map_of(product.b, WideStage::tile_k)),
        warp_tiles_of_c(map_of(product.c, 16)),
        c(product.c),
        k_tiles(ladder::blocks_for(product.a.columns, WideStage::tile_k)) {}

  CUtensorMap a, b, warp_tiles_of_c;
  Matrix<bf16> c;
  unsigned k_tiles;  // A tile of c takes this many, and each fills a stage.
};

// Counts the stages that a thread has been through, which gives its place in the pipeline and its phase.
struct PipelineState {
  unsigned count = 0;

  __device__ unsigned stage_index() const { return count % pipeline_stages; }
  __device__ int phase() const { return count / pipeline_stages; }
};

// The hardware swizzles by address, so a swizzled tile must start at a multiple of eight rows' bytes.
struct alignas(sizeof(SwizzledTile<8>)) Pipeline {
  WideStage stages[pipeline_stages];
  Barrier full[pipeline_stages], empty[pipeline_stages];  // They have a phase for each time round.

  // The whole block must call it.
  template <int blocks = 1>
  __device__ void set_up() {
    if (threadIdx.x < pipeline_stages) {
      full[threadIdx.x].set_up(1);
      empty[threadIdx.x].set_up(blocks * multiplying_warps);
    }
    blocks == 1 ? __syncthreads() : sync_cluster();
  }

  // One thread calls it. A cluster's blocks need the same swizzled tiles of b, so each fetches some for all.
  template <int blocks = 1>
  __device__ void start_filling(PipelineState state, const Params& params, ladder::Corner corner,
                                unsigned k_tile) {
    WideStage& stage = stages[state.stage_index()];
    Barrier& landed = full[state.stage_index()];
    const int step = k_tile * WideStage::tile_k;
    landed.arrive_expecting(sizeof stage);
    start_load(&stage.a, params.a, corner.top, step, landed);
    for (unsigned tile = blockIdx.x % blocks; tile < WideStage::width / swizzle_width; tile += blocks)
      start_load<blocks>(&stage.b[tile], params.b, step, corner.left + tile * swizzle_width, landed);
  }

  __device__ const WideStage& wait_until_full(PipelineState state) {
    full[state.stage_index()].wait_for_end_of(state.phase());
    return stages[state.stage_index()];
  }
};

template <class Layout>
__device__ Layout& shared_memory_as() {
  extern __shared__ __align__(alignof(Pipeline)) unsigned char bytes[];
  return *reinterpret_cast<Layout*>(bytes);
}

// Returns tiles that are each as high as those of that many blocks.
inline ladder::Tiles wide_tiles(const Matrix<bf16>& c, unsigned blocks = 1) {
  return {c.rows, c.columns, blocks * WideStage::height, WideStage::width};
}

// Returns the row of c at which the calling warp's 16 rows start.
__device__ inline size_t top_of_warp_tile(ladder::Corner tile) { return tile.top + threadIdx.x / 32 * 16; }

// ---- Rung wgmma ----

// This is the pipelined rung again, with Hopper's instructions. A thread has almost nothing left to do.

__global__ void __launch_bounds__(multiplying_threads)
    multiply_in_warpgroups(const __grid_constant__ Params params, ladder::Tiles tiles) {
  Pipeline& pipeline = shared_memory_as<Pipeline>();
  pipeline.set_up();
  const ladder::Corner corner{tiles.top(), tiles.left()};
  const auto fetch = [&](unsigned k_tile) {
    if (threadIdx.x == 0 && k_tile < params.k_tiles) pipeline.start_filling({k_tile}, params, corner, k_tile);
  };
  for (unsigned k_tile = 0; k_tile < pipeline_stages; ++k_tile) fetch(k_tile);

  WideAccumulators sums;
  for (unsigned k_tile = 0; k_tile < params.k_tiles; ++k_tile) {
    start_products(sums, pipeline.wait_until_full({k_tile}));
    wait_for_products<0>(sums);
    __syncthreads();  // Both warpgroups have finished with the stage.
    fetch(k_tile + pipeline_stages);
  }
  sums.store(params.c, top_of_warp_tile(corner), corner.left);
}

inline void in_warpgroups(const Product<bf16>& product) {
  const ladder::Tiles tiles = wide_tiles(product.c);
  const size_t bytes = ladder::ask_for_shared(multiply_in_warpgroups, sizeof(Pipeline));
  multiply_in_warpgroups<<<tiles.count, multiplying_threads, bytes>>>(Params(product), tiles);
}

// ---- Rung specialised ----

// Warps take roles. A third warpgroup, the producer, only fetches, and the two consumers only multiply. They
// never all meet, so the tensor cores always have the next stage's products queued.

constexpr int specialised_threads = multiplying_threads + threads_in_warpgroup;

__device__ inline bool is_consumer() { return threadIdx.x < multiplying_threads; }
__device__ inline bool is_producer() { return threadIdx.x == multiplying_threads; }  // one lane is enough

template <int blocks = 1>
__device__ void produce_tile(Pipeline& pipeline, PipelineState& state, const Params& params,
                             ladder::Corner corner) {
  for (unsigned k_tile = 0; k_tile < params.k_tiles; ++k_tile, ++state.count) {
    pipeline.empty[state.stage_index()].wait_for_end_of(state.phase() - 1);
    pipeline.start_filling<blocks>(state, params, corner, k_tile);
  }
}

// A stage is released one step late, once the next is under way. Every producer that fills it is told.
// `meanwhile(k_tile)` does other work while the tensor cores multiply.
template <int blocks = 1, class Chore>
__device__ WideAccumulators consume_tile(Pipeline& pipeline, PipelineState& state, unsigned k_tiles,
                                         Chore meanwhile) {
  const auto release_last_stage = [&] {
    const unsigned lane = threadIdx.x % 32;
    if (lane < blocks) pipeline.empty[PipelineState{state.count - 1}.stage_index()].arrive_in_block(lane);
  };
  WideAccumulators sums;
  __builtin_assume(k_tiles > 0);  // If the loop could be skipped, nvcc would wait after every wgmma.
  for (unsigned k_tile = 0; k_tile < k_tiles; ++k_tile, ++state.count) {
    start_products(sums, pipeline.wait_until_full(state));
    wait_for_products<1>(sums);
    if (k_tile > 0) release_last_stage();
    meanwhile(k_tile);
  }
  wait_for_products<0>(sums);
  release_last_stage();
  return sums;
}

__global__ void __launch_bounds__(specialised_threads)
    multiply_specialised(const __grid_constant__ Params params, ladder::Tiles tiles) {
  Pipeline& pipeline = shared_memory_as<Pipeline>();
  pipeline.set_up();
  const ladder::Corner corner{tiles.top(), tiles.left()};
  PipelineState state;
  if (is_consumer()) {
    const WideAccumulators sums = consume_tile(pipeline, state, params.k_tiles, [](unsigned) {});
    sums.store(params.c, top_of_warp_tile(corner), corner.left);
  } else if (is_producer()) {
    produce_tile(pipeline, state, params, corner);
  }
}

inline void specialised(const Product<bf16>& product) {
  const ladder::Tiles tiles = wide_tiles(product.c);
  const size_t bytes = ladder::ask_for_shared(multiply_specialised, sizeof(Pipeline));
  multiply_specialised<<<tiles.count, specialised_threads, bytes>>>(Params(product), tiles);
}

// ---- The epilogue ----

// The *epilogue* stores a finished tile. Stores from registers write half a sector at a time, and the tensor
// cores stand idle until the last has been taken. Here a warp only lays its sums out in shared memory, and
// the TMA stores them.

// stmatrix is ldmatrix in reverse. The whole warp must call it.
__device__ inline void store_matrices(uint4* row, const __nv_bfloat162 (&pairs)[4]) {
  const auto* bits = reinterpret_cast<const unsigned*>(pairs);
  if constexpr (has_sm_90a) {
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
        "r"(bits[0]), "r"(bits[1]), "r"(bits[2]), "r"(bits[3])
        : "memory");
  }
}

// Each warp has two buffers, which take turns. The pipeline leaves room for only half of a warp's sums.
using StoreBuffers = SwizzledTile<16>[2];

// Holds a warp's finished sums, and stores them one swizzled tile at a time. Rounded, they take half the
// registers.
class Epilogue {
 public:
  __device__ Epilogue(StoreBuffers& buffers, const CUtensorMap& c) : buffers_(buffers), c_(c) {}

  // Stores what is left of the previous sums, and takes these.
  __device__ void take(const WideAccumulators& sums, int top, int left) {
    store_all();
#pragma unroll
    for (int i = 0; i < 4 * squares; ++i) squares_[i / 4][i % 4] = sums.rounded(i / 2, i % 2);
    top_ = top, left_ = left, tiles_left_ = squares / squares_in_tile;
  }

  __device__ void store_one_tile() {
    if (tiles_left_ == 0) return;
    SwizzledTile<16>& tile = buffers_[--tiles_left_ % 2];
    const unsigned lane = threadIdx.x % 32;
    if (lane == 0) wait_for_stores<1>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < squares_in_tile; ++i)
      store_matrices(tile.chunk_at(lane % 16, 16 * i + lane / 16 * 8), squares_[i]);
    fence_async_proxy();
    __syncwarp();
    if (lane == 0) start_store(c_, top_, left_, &tile);

      // Registers cannot be picked by a variable, so the rest move up.
#pragma unroll
    for (int i = 0; i < 4 * (squares - squares_in_tile); ++i)
      squares_[i / 4][i % 4] = squares_[i / 4 + squares_in_tile][i % 4];
    left_ += swizzle_width;
  }

  __device__ void store_all() {
    while (tiles_left_ > 0) store_one_tile();
  }

 private:
  static constexpr int squares = WideStage::width / 16, squares_in_tile = swizzle_width / 16;  // of 16 x 16

  StoreBuffers& buffers_;
  const CUtensorMap& c_;
  __nv_bfloat162 squares_[squares][4];
  int top_ = 0, left_ = 0, tiles_left_ = 0;
};

// ---- Rungs persistent, tma_stores and late_stores ----

// A block stays, and takes one tile after another. Its producer is then fetching for the next tile while the
// consumers are still storing this one.

struct SharedStorage {
  Pipeline pipeline;
  StoreBuffers store_buffers[multiplying_warps];
};

// The warpgroups start with 168 registers for each thread. An Epilogue and the next sums need more, so the
// producer gives up most of its own, and the consumers take them.
__device__ inline void give_up_registers() {
  if constexpr (has_sm_90a) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
}
__device__ inline void take_registers() {
  if constexpr (has_sm_90a) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
}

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
  auto& shared = shared_memory_as<SharedStorage>();
  auto& pipeline = shared.pipeline;
  pipeline.set_up<blocks>();
  const auto for_each_tile = [&](auto work_on) {
    for (unsigned tile = blockIdx.x / blocks; tile < bands.tiles.count; tile += gridDim.x / blocks) {
      const ladder::Corner corner = bands.corner_of(tile);
      work_on(ladder::Corner{corner.top + blockIdx.x % blocks * WideStage::height, corner.left});
    }
  };

  PipelineState state;
  if (is_consumer()) {
    take_registers();
    Epilogue epilogue(shared.store_buffers[threadIdx.x / 32], params.warp_tiles_of_c);
    for_each_tile([&](ladder::Corner corner) {
      const WideAccumulators sums =
          consume_tile<blocks>(pipeline, state, params.k_tiles, [&](unsigned k_tile) {
            if (stores == Stores::late && (k_tile + 1) % k_tiles_between_stores == 0)
              epilogue.store_one_tile();
          });
      if (stores == Stores::direct) return sums.store(params.c, top_of_warp_tile(corner), corner.left);
      epilogue.take(sums, top_of_warp_tile(corner), corner.left);
      if (stores == Stores::by_tma) epilogue.store_all();
    });
    epilogue.store_all();
    wait_for_stores<0>();  // The TMA must read the buffers before the block's shared memory is freed.
  } else {
    give_up_registers();
    if (is_producer())
      for_each_tile([&](ladder::Corner corner) { produce_tile<blocks>(pipeline, state, params, corner); });
  }
  // The cluster's other block may yet arrive at this one's barriers.
  if constexpr (blocks > 1) sync_cluster();
}

// ---- Rung clusters ----

// In a *cluster*, blocks on neighbouring multiprocessors start together and can write to each other's shared
// memory. Two take tiles one above the other, and share the fetching of b, so they ask L2 for a third less.
// Wherever the pipeline and the roles have `blocks`, it is the cluster's size. With 1, this is a plain
// launch.

template <Stores stores, int blocks>
void persistently(const Product<bf16>& product) {
  constexpr unsigned rows_in_band = 2048;  // an H100's 132 tiles are then about as wide
  const ladder::Bands bands{wide_tiles(product.c, blocks), rows_in_band / (blocks * WideStage::height)};
  const unsigned room = ladder::device_attribute(cudaDevAttrMultiProcessorCount) / blocks;
  // More clusters would be no sooner done than the fewest that take as many rounds, and would draw more
  // power.
  const unsigned rounds = ladder::blocks_for(bands.tiles.count, room);
  const auto kernel = multiply_persistently<stores, blocks>;

  // <<<...>>> has no place for the size of a cluster.
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension,
                              .val = {.clusterDim = {blocks, 1, 1}}};
  const cudaLaunchConfig_t launch{.gridDim = blocks * ladder::blocks_for(bands.tiles.count, rounds),
                                  .blockDim = specialised_threads,
                                  .dynamicSmemBytes = ladder::ask_for_shared(kernel, sizeof(SharedStorage)),
                                  .attrs = &cluster,
                                  .numAttrs = 1};
  ladder::check(cudaLaunchKernelEx(&launch, kernel, Params(product), bands));
}
