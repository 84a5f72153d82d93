// A kernel for products that are too small, or too thin, for packing to pay. It copies the operands as they
// lie, and its tile may be of several sizes.
#pragma once

#include <cuda_pipeline.h>

#include <algorithm>
#include <type_traits>

#include "stream_k.cuh"

// ---- Slices ----

// A block always has four warps, and a thread always has 8 x 8 sums. A small tile needs fewer warps than
// that, so they form several *slices*. Each slice computes the whole tile, from its own steps of every
// k-tile.
//
//   128 x 64: one slice      64 x 64: two slices      64 x 32 or 16 x 128: four slices
constexpr int sliced_threads = 128;

template <int tile_height, int tile_width>
struct Sliced {
  static constexpr int height = tile_height, width = tile_width;
  static constexpr int slices = sliced_threads * 64 / (height * width), tile_k = slices == 1 ? 16 : 32;
  static constexpr int steps = tile_k / slices;  // A slice has this many of each k-tile.
  static constexpr int lanes_down = std::min(height / 8, 8), lanes_across = 32 / lanes_down;
  static constexpr int warps_across = width / (8 * lanes_across);
  static constexpr int stage_count = 3;  // They take at most 55 KiB, so they fit on a T4.

  struct alignas(16) Stage {
    float a[height][tile_k + 4];  // The padding puts eight neighbouring rows in different banks.
    float b[tile_k][width];
  };

  // When the sums are finished, they take the stages' place.
  union Storage {
    Stage stages[stage_count];
    float sums[slices][height][width];
  };

  // The lanes sit in squares of 2 x 2, as in WarpTiles. A thread's rows are `lanes_down` apart.
  static __device__ int slice() { return threadIdx.x / (sliced_threads / slices); }
  static __device__ int warp() { return threadIdx.x % (sliced_threads / slices) / 32; }
  static __device__ int row(int i) {
    const unsigned lane = threadIdx.x % 32;
    return (warp() / warps_across * 8 + i) * lanes_down + lane / (2 * lanes_across) * 2 + lane % 2;
  }
  static __device__ int column(int j) {
    return (warp() % warps_across * 8 + j) * lanes_across + threadIdx.x / 2 % lanes_across * 4;
  }
};

// ---- Copying ----

// Rows that are aligned go four floats at a time, and others go one at a time.
template <int floats>
using Floats = std::conditional_t<floats == 4, float4, float>;

__device__ inline float4 operator+(float4 u, float4 v) {
  return {u.x + v.x, u.y + v.y, u.z + v.z, u.w + v.w};
}

// Starts a copy of one float or of four. If they are outside the matrix, it reads nothing and writes zeros.
template <int floats>
__device__ void start_copy(float* to, const float* from, bool is_inside) {
#if __CUDA_ARCH__ >= 800
  const unsigned address = __cvta_generic_to_shared(to), bytes = is_inside ? 4 * floats : 0;
  if constexpr (floats == 4) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from), "r"(bytes)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(from), "r"(bytes)
                 : "memory");
  }
#else
  *reinterpret_cast<Floats<floats>*>(to) =
      is_inside ? *reinterpret_cast<const Floats<floats>*>(from) : Floats<floats>{};
#endif
}

// A TileCopier does one thread's part in copying an operand's k-tiles of rows x columns, `floats` at a time.
template <int rows, int columns, int floats>
class TileCopier {
  static constexpr int threads_in_row = columns / floats, rows_at_once = sliced_threads / threads_in_row;
  static __device__ int row() { return threadIdx.x / threads_in_row; }
  static __device__ int column() { return threadIdx.x % threads_in_row * floats; }

 public:
  __device__ explicit TileCopier(const Input& from)
      : source_(from.at(row(), column())),
        pitch_(from.pitch),
        rows_left_(from.rows - row()),
        columns_left_(from.columns - column()) {}

  template <int pitch>
  __device__ void start(float (&to)[rows][pitch]) const {
    const int inside = columns_left_ > 0 ? rows_left_ : 0;
#pragma unroll
    for (int down = 0; down < rows; down += rows_at_once)
      start_copy<floats>(&to[row() + down][column()], source_ + 1LL * down * pitch_, down < inside);
  }

  __device__ void move_right() { source_ += columns, columns_left_ -= columns; }
  __device__ void move_down() { source_ += 1LL * rows * pitch_, rows_left_ -= rows; }

 private:
  const float* source_;
  int pitch_, rows_left_, columns_left_;
};

// ---- The kernel ----

// These are a thread's fragments for four steps. Here a is not transposed, so one load gives four steps of a
// row.
template <class Tile>
struct FourSteps {
  float a[8][4], b[4][8];

  __device__ FourSteps(const typename Tile::Stage& stage, int step) {
    const int first = Tile::slice() * Tile::steps + step;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      spread(*reinterpret_cast<const float4*>(&stage.a[Tile::row(i)][first]), a[i]);
      spread(*reinterpret_cast<const float4*>(&stage.b[first + i / 2][Tile::column(i % 2 * 4)]),
             b[i / 2] + i % 2 * 4);
    }
  }

  __device__ void add_to(float (&sums)[8][8]) const {
#pragma unroll
    for (int turn = 0; turn < 4 * 64; ++turn) {  // to and fro, as in Sums::add
      const int step = turn / 64, i = turn / 8 % 8, j = i % 2 == 0 ? turn % 8 : 7 - turn % 8;
      sums[i][j] += a[i][step] * b[step][j];
    }
  }
};

// Multiplies the operands, and stores the tile. The loop is that of sum_reading_ahead. The whole block must
// call it.
template <class Tile, int floats>
__device__ void multiply_tile(const Operands& operands, const Output& out) {
  extern __shared__ __align__(16) unsigned char bytes[];
  auto& shared = *reinterpret_cast<typename Tile::Storage*>(bytes);
  TileCopier<Tile::height, Tile::tile_k, floats> a(operands.a);
  TileCopier<Tile::tile_k, Tile::width, floats> b(operands.b);
  const auto fetch = [&](typename Tile::Stage& stage) {
    a.start(stage.a), b.start(stage.b);
    __pipeline_commit();
    a.move_right(), b.move_down();
  };
#pragma unroll 1
  for (auto& stage : shared.stages) fetch(stage);
  __pipeline_wait_prior(Tile::stage_count - 1);
  __syncthreads();

  float sums[8][8] = {};
  FourSteps<Tile> current(shared.stages[0], 0);
#pragma unroll 1
  for (int left = operands.a.columns, turn = 0; left > 0; left -= Tile::tile_k) {
#pragma unroll
    for (int step = 4; step < Tile::steps; step += 4) {
      const FourSteps<Tile> next(shared.stages[turn], step);
      current.add_to(sums);
      current = next;
    }
    __pipeline_wait_prior(Tile::stage_count - 2);
    __syncthreads();  // The next stage has arrived, and no thread still reads this one.
    auto& finished = shared.stages[turn];
    turn = turn + 1 == Tile::stage_count ? 0 : turn + 1;
    const FourSteps<Tile> next(shared.stages[turn], 0);
    fetch(finished);
    current.add_to(sums);
    current = next;
  }

  // The last copies are only zeros, but must land before the sums take their place.
  __pipeline_wait_prior(0);
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; j += 4) {  // Sums::store explains the `+ 0`.
      *reinterpret_cast<float4*>(&shared.sums[Tile::slice()][Tile::row(i)][Tile::column(j)]) = {
          sums[i][j] + 0, sums[i][j + 1] + 0, sums[i][j + 2] + 0, sums[i][j + 3] + 0};
    }
  }
  __syncthreads();
#pragma unroll 4
  for (unsigned place = floats * threadIdx.x; place < Tile::height * Tile::width;
       place += floats * sliced_threads) {
    const int row = place / Tile::width, column = place % Tile::width;
    Floats<floats> sum{};
    for (const auto& of_slice : shared.sums)
      sum = sum + *reinterpret_cast<const Floats<floats>*>(&of_slice[row][column]);
    if (out.has(row, column)) *reinterpret_cast<Floats<floats>*>(out.at(row, column)) = sum;
  }
  __syncthreads();  // The block's next tile overwrites the sums.
}

template <class Tile, int floats>
__global__ void __launch_bounds__(sliced_threads, blocks_each)
    multiply_sliced(ladder::Matrices matrices, ladder::Bands bands, StreamKSchedule schedule,
                    PartialSums* partials) {
  ladder::tensor::let_dependent_start();
  schedule.for_each_piece([&](unsigned tile, unsigned first, unsigned count, int slot) {
    const ladder::Corner corner = bands.corner_of(tile);
    Operands operands(matrices, corner);
    operands.skip(1LL * first * Tile::tile_k);
    operands.a.columns = operands.b.rows = min(operands.a.columns, 1LL * count * Tile::tile_k);
    float* own = reinterpret_cast<float*>(partials) + slot * Tile::height * Tile::width;
    multiply_tile<Tile, floats>(
        operands, slot >= 0 ? window_on(own, Tile::height, Tile::width) : output_at(matrices, corner));
  });
}
