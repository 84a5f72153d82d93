// What every rung shares: a block's view of the matrices, which outputs each thread keeps, and the
// arithmetic.
#pragma once

#include <ladder/bands.hpp>

#include "problem.hpp"

// ---- Windows on the matrices ----

// A block sees each matrix from the corner of its own tile. Only the tiles at an edge have bounds to test.

template <class Float>
struct Window {
  Float* corner;
  long long pitch;          // floats from one row to the next
  long long rows, columns;  // from the corner to the matrix's far edges

  __device__ Float* at(long long row, long long column) const { return corner + row * pitch + column; }
  __device__ bool has(int row, int column) const { return row < rows && column < columns; }

  __device__ Window from(long long row, long long column) const {
    return {at(row, column), pitch, rows - row, columns - column};
  }

  // A 16-byte access must start at a multiple of 16. Our corners are at multiples of four columns.
  __device__ bool has_fours(int height, int width) const {
    return pitch % 4 == 0 && has(height - 1, width - 1);
  }
};

using Input = Window<const float>;
using Output = Window<float>;

template <class Float>
__host__ __device__ Window<Float> window_on(Float* matrix, long long rows, long long columns) {
  return {matrix, columns, rows, columns};
}

// An element past an edge reads as zero, which adds nothing to a sum.
__device__ inline float4 load_four_with_care(const Input& in, int row, int column) {
  const auto element = [&](int i) { return in.has(row, column + i) ? *in.at(row, column + i) : 0; };
  return {element(0), element(1), element(2), element(3)};
}

// Nothing reads c soon, so the wide store streams. A plain one would be taken apart by nvcc, to share its
// code with the four below.
__device__ inline void store_four(const Output& out, int row, int column, float4 four) {
  float* first = out.at(row, column);
  if (out.has_fours(row + 1, column + 4)) {
    __stcs(reinterpret_cast<float4*>(first), four);
    return;
  }
  if (out.has(row, column)) first[0] = four.x;
  if (out.has(row, column + 1)) first[1] = four.y;
  if (out.has(row, column + 2)) first[2] = four.z;
  if (out.has(row, column + 3)) first[3] = four.w;
}

__device__ inline Output output_at(const ladder::Matrices& matrices, ladder::Corner corner) {
  return window_on(matrices.c, matrices.m, matrices.n).from(corner.top, corner.left);
}

// What a tile has still to multiply: its rows of a and its columns of b.
struct Operands {
  Input a, b;

  __device__ Operands(const ladder::Matrices& matrices, ladder::Corner corner)
      : a(window_on(matrices.a, matrices.m, matrices.k).from(corner.top, 0)),
        b(window_on(matrices.b, matrices.k, matrices.n).from(0, corner.left)) {}

  __device__ bool is_empty() const { return a.columns <= 0; }

  __device__ void skip(long long steps) {
    a = a.from(0, steps);
    b = b.from(steps, 0);
  }
};

// ---- Thread tiles ----

// A layout says which outputs a thread keeps, which are its *thread tile*. Its rows, and its columns, come in
// runs of four, which one instruction reads from shared memory. row(i) is where the run that starts with its
// ith row lies in the block's tile.

// This is day 18's layout of 16 x 16 threads, so a warp is two threads high and 16 wide.
struct Strips {
  static constexpr int threads = 256, rows = 8, columns = 8;

  static __device__ int row(int i) { return 16 * i + threadIdx.x / 16 * 4; }
  static __device__ int column(int j) { return 16 * j + threadIdx.x % 16 * 4; }
};

// A warp has a tile of its own, eight lanes high and four wide. The lanes go in squares of 2 x 2:
//
//      0  2  4  6      Shared memory serves a 16-byte load in four passes, but in two if each lane wants what
//      1  3  5  7      its neighbour does, or each what its neighbour but one does. Here the first is true
//      8 10 12 14      of b, and the second of a.
//      9 11 ...
template <int columns_each>
struct WarpTiles {
  static constexpr int rows = 8, columns = columns_each;
  static constexpr int warp_height = 8 * rows, warp_width = 4 * columns,
                       warps_across = block_tile / warp_width;
  static constexpr int threads = 32 * warps_across * (block_tile / warp_height);

  static __device__ int row(int i) {
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    return warp / warps_across * warp_height + 8 * i + (lane / 8 * 2 + lane % 2) * 4;
  }

  static __device__ int column(int j) {
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    return warp % warps_across * warp_width + 4 * j + lane / 2 % 4 * 4;
  }
};

using Small = WarpTiles<8>;

// Half the threads have twice the registers each: enough for 128 sums.
using Large = WarpTiles<16>;

// ---- The arithmetic ----

// Values go from k-tiles in shared memory, through fragments in registers, to the sums.

// A k-tile of each operand, in shared memory.
template <int padding>
struct alignas(16) KTiles {
  float a[tile_k][block_tile + padding];  // transposed
  float b[tile_k][block_tile];
};

__device__ inline void spread(float4 four, float* floats) {
  floats[0] = four.x, floats[1] = four.y, floats[2] = four.z, floats[3] = four.w;
}

// The *fragments* are the floats of a and b that a thread needs for one step along k.
template <class Layout>
struct Fragments {
  float a[Layout::rows], b[Layout::columns];

  template <int padding>
  __device__ void read(const KTiles<padding>& k_tiles, int step) {
#pragma unroll
    for (int i = 0; i < Layout::rows; i += 4)
      spread(*reinterpret_cast<const float4*>(&k_tiles.a[step][Layout::row(i)]), a + i);
#pragma unroll
    for (int j = 0; j < Layout::columns; j += 4)
      spread(*reinterpret_cast<const float4*>(&k_tiles.b[step][Layout::column(j)]), b + j);
  }
};

template <class Layout>
struct Sums {
  float of[Layout::rows][Layout::columns] = {};

  // Registers have banks too, the even and the odd, and each gives one operand in a cycle. An FMA has three,
  // so one must come from the reuse cache, which keeps those of the FMA before. Going down one column and up
  // the next, every FMA shares an operand with the last.
  __device__ void add(const Fragments<Layout>& fragments) {
#pragma unroll
    for (int j = 0; j < Layout::columns; ++j) {
#pragma unroll
      for (int turn = 0; turn < Layout::rows; ++turn) {
        const int i = j % 2 == 0 ? turn : Layout::rows - 1 - turn;
        of[i][j] += fragments.a[i] * fragments.b[j];
      }
    }
  }

  template <int padding>
  __device__ void add(const KTiles<padding>& k_tiles) {
#pragma unroll
    for (int step = 0; step < tile_k; ++step) {
      Fragments<Layout> fragments;
      fragments.read(k_tiles, step);
      add(fragments);
    }
  }

  // A 16-byte store needs four registers in a row, which would pin each sum to a bank. With `+ 0` it stores
  // new values, and the compiler may keep the sums where they suit the FMAs.
  __device__ void store(const Output& out) const {
#pragma unroll
    for (int i = 0; i < Layout::rows; ++i) {
#pragma unroll
      for (int j = 0; j < Layout::columns; j += 4) {
        store_four(out, Layout::row(i / 4 * 4) + i % 4, Layout::column(j),
                   {of[i][j] + 0, of[i][j + 1] + 0, of[i][j + 2] + 0, of[i][j + 3] + 0});
      }
    }
  }
};
