// What all the rungs for Hopper share: a circular *pipeline* of stages, which the TMA fills and wgmma
// empties, and the *epilogue*, which stores a finished tile.
#pragma once

#include <ladder/bands.hpp>
#include <ladder/tensor/wgmma.cuh>

#include "stage.cuh"

// ---- The products ----

using WideStage = Stage<256>;
using WideAccumulators = Accumulators<WideStage::width>;  // 128 registers in each lane

// Each of the block's warpgroups has 64 rows of the tile.
template <class Stage>
__device__ void start_products(Accumulators<Stage::width>& sums, const Stage& stage, unsigned warpgroup) {
  const uint64_t a = describe(stage.a.chunks[warpgroup * rows_of_warpgroup]),
                 b = describe(stage.b[0].chunks[0]);
  begin_wgmmas();
#pragma unroll
  for (int step = 0; step < Stage::tile_k; step += 16) {
    start_wgmma<Stage::a_is_k_major, Stage::b_is_k_major>(sums, a + chunks_to(step, Stage::a_is_k_major),
                                                          b + chunks_to(step, Stage::b_is_k_major));
  }
  commit_wgmmas();
}

// ---- The pipeline ----

// A kernel takes this as a __grid_constant__, so that the TMA can read the maps where they lie. The operands'
// rows must be whole chunks. If those of c are not, it has no map.
struct Params {
  explicit Params(const Product<bf16>& product, bool a_is_k_major = true)
      : a(map_of(product.a, swizzle_width)),
        b(map_of(product.b, swizzle_width)),
        warp_tiles_of_c(product.c.has_chunks() ? map_of(product.c, 16) : CUtensorMap{}),
        c(product.c),
        k_tiles(ladder::blocks_for(a_is_k_major ? product.a.columns : product.a.rows, WideStage::tile_k)) {}

  CUtensorMap a, b, warp_tiles_of_c;
  Matrix<bf16> c;
  unsigned k_tiles;  // A tile of c takes this many, and each fills a stage.
};

// Starts the loads of one operand's k-tile, in squares of 64 x 64. `first` is the tile's first row of a, or
// its first column of b. A cluster's `blocks` all need the same squares, so each fetches some for all.
template <int extent, bool is_k_major, int blocks>
__device__ void start_loads(void* k_tile, const CUtensorMap& from, int first, int step, Barrier& landed) {
  static_assert(extent / swizzle_width % blocks == 0);
  auto* squares = static_cast<SwizzledTile<swizzle_width>*>(k_tile);
#pragma unroll
  for (int turn = 0; turn < extent / swizzle_width; turn += blocks) {
    const int square = turn + blockIdx.x % blocks;
    const int place = first + square * swizzle_width;
    start_load<blocks>(squares + square, from, is_k_major ? place : step, is_k_major ? step : place, landed);
  }
}

// `blocks` is the size of the cluster.
template <class Stage, int stage_count, int blocks = 1>
struct alignas(swizzle_alignment) Pipeline {
  using Sums = Accumulators<Stage::width>;
  static constexpr int multiplying_warps = Stage::height / 16;

  // A State counts the stages that a thread has been through, which gives its place in the pipeline and its
  // phase.
  struct State {
    unsigned count = 0;

    __device__ unsigned index() const { return count % stage_count; }
    __device__ int phase() const { return count / stage_count; }
  };

  Stage stages[stage_count];
  Barrier full[stage_count], empty[stage_count];  // They have a phase for each time round.

  // The whole block must call it.
  __device__ void set_up() {
    if (warp_index() == 0 && is_elected()) {
      for (Barrier& barrier : full) barrier.set_up(1);
      for (Barrier& barrier : empty) barrier.set_up(blocks * multiplying_warps);
      publish_barriers();
    }
    blocks == 1 ? __syncthreads() : sync_cluster();
  }

  // One thread calls it.
  __device__ void start_filling(State state, const Params& params, ladder::Corner corner, unsigned k_tile) {
    Stage& stage = stages[state.index()];
    Barrier& landed = full[state.index()];
    const int step = k_tile * Stage::tile_k;
    landed.arrive_expecting(sizeof stage);
    start_loads<Stage::height, Stage::a_is_k_major, 1>(&stage.a, params.a, corner.top, step, landed);
    start_loads<Stage::width, Stage::b_is_k_major, blocks>(&stage.b, params.b, corner.left, step, landed);
  }

  __device__ const Stage& wait_until_full(State state) {
    full[state.index()].wait_for_end_of(state.phase());
    return stages[state.index()];
  }

  // From the rung `specialised` on, warps take roles. One more warpgroup, the *producer*, only fetches, and
  // the *consumers* only multiply. They never all meet, so the tensor cores always have the next products
  // queued.

  static constexpr int threads = 32 * multiplying_warps + threads_in_warpgroup;
  static __device__ bool is_consumer() { return warp_index() < multiplying_warps; }
  static __device__ bool is_producer() {
    return warp_index() == multiplying_warps && is_elected();
  }  // One lane is enough.

  __device__ void produce(State& state, const Params& params, ladder::Corner corner, unsigned first_k_tile,
                          unsigned k_tiles) {
    for (unsigned k_tile = 0; k_tile < k_tiles; ++k_tile, ++state.count) {
      empty[state.index()].wait_for_end_of(state.phase() - 1);
      start_filling(state, params, corner, first_k_tile + k_tile);
    }
  }

  // A stage is released one step late, once the next is under way. Every producer that fills it is told.
  // `meanwhile(k_tile)` does other work while the tensor cores multiply.
  template <class Work>
  __device__ Sums consume(State& state, unsigned k_tiles, Work meanwhile) {
    const auto release_last_stage = [&] {
      const unsigned lane = threadIdx.x % 32;
      if (lane < blocks) empty[State{state.count - 1}.index()].arrive_in_block(lane);
    };
    const unsigned warpgroup = Stage::height > rows_of_warpgroup ? warp_index() / 4 : 0;
    Sums sums;
    __builtin_assume(k_tiles > 0);  // If the loop could be skipped, nvcc would wait after every wgmma.
    for (unsigned k_tile = 0; k_tile < k_tiles; ++k_tile, ++state.count) {
      start_products(sums, wait_until_full(state), warpgroup);
      wait_for_products<1>(sums);
      if (k_tile > 0) release_last_stage();
      meanwhile(k_tile);
    }
    wait_for_products<0>(sums);
    release_last_stage();
    return sums;
  }
};

// Tiles go in bands of this many rows, so that those of an H100's 132 SMs cover about a square.
constexpr unsigned rows_in_band = 2048;

// Returns the row of c at which the calling warp's 16 rows start.
__device__ inline size_t top_of_warp_tile(ladder::Corner tile) { return tile.top + threadIdx.x / 32 * 16; }

// ---- The epilogue ----

// Stores from registers write half a sector at a time, and the tensor cores stand idle until the last has
// been taken. From the rung `tma_stores` on, a warp only lays its sums out in shared memory, and the TMA
// stores them.

// Each warp has two buffers, which take turns. The pipeline leaves room for only half of a warp's sums.
using StoreBuffers = SwizzledTile<16>[2];

// Holds a warp's finished sums, and stores them one swizzled tile at a time. Rounded, they take half the
// registers.
template <int width>
class Epilogue {
 public:
  __device__ Epilogue(StoreBuffers& buffers, const Params& params) : buffers_(buffers), params_(params) {}

  // Stores what is left of the previous sums, and takes these.
  __device__ void take(const Accumulators<width>& sums, int top, int left) {
    store_all();
#pragma unroll
    for (int i = 0; i < squares; ++i) squares_[i] = sums.fragment_at(16 * i);
    top_ = top, left_ = left, tiles_left_ = squares / squares_in_tile;
  }

  __device__ void store_one_tile() {
    if (tiles_left_ == 0) return;
    SwizzledTile<16>& tile = buffers_[turn_ ^= 1];
    --tiles_left_;
    const unsigned lane = threadIdx.x % 32;
    if (lane == 0) wait_for_stores<1>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < squares_in_tile; ++i)
      store_matrices(tile.chunk_at(lane % 16, 16 * i + lane / 16 * 8), squares_[i]);
    fence_async_proxy();
    __syncwarp();
    if (!params_.c.has_chunks()) {
      store_by_lanes(tile);
    } else if (lane == 0) {
      start_store(params_.warp_tiles_of_c, top_, left_, &tile);
    }

    // Registers cannot be picked by a variable, so the rest move up.
#pragma unroll
    for (int i = 0; i < squares - squares_in_tile; ++i) squares_[i] = squares_[i + squares_in_tile];
    left_ += swizzle_width;
  }

  __device__ void store_all() {
    while (tiles_left_ > 0) store_one_tile();
  }

 private:
  static constexpr int squares = width / 16, squares_in_tile = swizzle_width / 16;  // of 16 x 16

  // The TMA cannot store rows that are not whole chunks. The lanes then take 32 neighbouring elements at a
  // time.
  __device__ void store_by_lanes(SwizzledTile<16>& tile) const {
    const Matrix<bf16>& c = params_.c;
    const int lane = threadIdx.x % 32;
    const int rows = min(static_cast<int>(c.rows) - top_, 16), columns = static_cast<int>(c.columns) - left_;
    bf16* to = c.at(top_, left_);
#pragma unroll 2
    for (int row = 0; row < rows; ++row, to += c.columns) {
      for (const int column : {lane, lane + 32}) {
        if (column < columns)
          to[column] = reinterpret_cast<const bf16*>(tile.chunk_at(row, column))[lane % 8];
      }
    }
  }

  StoreBuffers& buffers_;
  const Params& params_;
  uint4 squares_[squares];
  int top_ = 0, left_ = 0, tiles_left_ = 0, turn_ = 0;
};
