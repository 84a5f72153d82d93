// Day 18: c = a b again, with each float fetched once for many outputs.
#include <ladder/problems/matmul.hpp>
#include <ladder/tiles.hpp>

using ladder::Matrices, ladder::Tiles;

// Returns 0 outside the matrix. That adds nothing to a sum, so tiles may overhang.
__device__ float element(const float* matrix, size_t rows, size_t columns, size_t row, size_t column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

// A thread still computes one output. Per tile it fetches one float each of a and b, and uses 32 of each.
__global__ void matmul_shared_tiles(Matrices matrices, Tiles tiles) {
  // practice: A block of 32 x 32 threads computes the tile of c that starts at row tiles.top() and column
  //   tiles.left(). Go along k a tile of a and a tile of b at a time, through shared memory that you declare
  //   here. `matrices` is day 3's, and `element` reads safely past a matrix's edges.
  // budget shared_tiles: sectors 0.32, conflicts 0
  __shared__ float a_tile[32][32], b_tile[32][32];
  const auto [a, b, c, m, n, k] = matrices;
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const size_t row = tiles.top() + y, column = tiles.left() + x;
  float sum = 0;
  for (size_t start = 0; start < k; start += 32) {
    a_tile[y][x] = element(a, m, k, row, start + x);
    b_tile[y][x] = element(b, k, n, start + y, column);
    __syncthreads();  // nobody reads before all have written
    for (int i = 0; i < 32; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();  // nobody overwrites before all have read
  }
  if (row < m && column < n) c[row * n + column] = sum;
  // end practice
}

// From here on a block has 16 x 16 threads. Each keeps a *thread tile* of outputs in registers, `thread_tile`
// each way. The block goes along k one *k-tile* at a time: `tile_k` columns of a, and as many rows of b.
constexpr int threads = 16 * 16;
constexpr int tile_k = 8;  // Measured: prefetching 16 takes more registers than there are.

// Returns where a thread's ith row or column lies in the block's tile. A thread's rows and columns come in
// runs of four, which one instruction reads from shared memory. Neighbouring threads have neighbouring runs,
// so there are no bank conflicts.
__device__ unsigned place(unsigned thread, int i) { return i / 4 * 64 + thread * 4 + i % 4; }

template <int thread_tile>
struct alignas(16) KTiles {
  static constexpr int block_tile = 16 * thread_tile;
  // a's tile is transposed, so that a run of four rows is contiguous, and padded, as on day 10.
  float a[tile_k][block_tile + 4];
  float b[tile_k][block_tile];
};

// A thread's part of the two k-tiles waits in these registers, on its way from global to shared memory.
template <int thread_tile>
struct Staging {
  static constexpr int block_tile = 16 * thread_tile, count = block_tile * tile_k / threads;
  float a[count], b[count];

  __device__ void fetch(const Matrices& from, size_t top, size_t left, size_t start) {
    for (int i = 0; i < count; ++i) {
      const unsigned index = threadIdx.x + i * threads;
      a[i] = element(from.a, from.m, from.k, top + index / tile_k, start + index % tile_k);
      b[i] = element(from.b, from.k, from.n, start + index / block_tile, left + index % block_tile);
    }
  }

  __device__ void store(KTiles<thread_tile>& shared) const {
    for (int i = 0; i < count; ++i) {
      const unsigned index = threadIdx.x + i * threads;
      shared.a[index % tile_k][index / tile_k] = a[i];
      shared.b[index / block_tile][index % block_tile] = b[i];
    }
  }
};

// An array can live in registers only if every index is a constant, so the loops over it must be unrolled.
template <int thread_tile>
__device__ void multiply(const KTiles<thread_tile>& shared, float (&sums)[thread_tile][thread_tile]) {
  // practice: Add the product of the two k-tiles to this thread's sums. The block is 256 threads in a line,
  //   taken as 16 x 16: x is threadIdx.x % 16, and y is threadIdx.x / 16. sums[i][j] belongs to row
  //   place(y, i) and column place(x, j). Both tiles have the step along k as their first index. At each
  //   step, load thread_tile floats of each into registers, and use every one thread_tile times.
  // budget registers_4x4: shared 0.6, conflicts 0
  // budget registers_8x8: shared 0.3, conflicts 0
  const unsigned x = threadIdx.x % 16, y = threadIdx.x / 16;
#pragma unroll
  for (int step = 0; step < tile_k; ++step) {
    // The compiler loads each float once and keeps it in a register, so no copy is written out.
    for (int i = 0; i < thread_tile; ++i) {
      for (int j = 0; j < thread_tile; ++j)
        sums[i][j] += shared.a[step][place(y, i)] * shared.b[step][place(x, j)];
    }
  }
  // end practice
}

// __launch_bounds__ makes the compiler use few enough registers for two blocks to fit on an SM.
template <int thread_tile, bool prefetches>
__global__ void __launch_bounds__(threads, 2) matmul_register_tiles(Matrices matrices, Tiles tiles) {
  __shared__ KTiles<thread_tile> shared;
  const size_t top = tiles.top(), left = tiles.left();
  float sums[thread_tile][thread_tile] = {};
  Staging<thread_tile> staging;
  if (prefetches) staging.fetch(matrices, top, left, 0);
  for (size_t start = 0; start < matrices.k; start += tile_k) {
    if (!prefetches) staging.fetch(matrices, top, left, start);
    staging.store(shared);
    __syncthreads();
    // No thread waits for a prefetch until it stores it, in the next round.
    if (prefetches) staging.fetch(matrices, top, left, start + tile_k);
    multiply(shared, sums);
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < thread_tile; ++i) {
    for (int j = 0; j < thread_tile; ++j) {
      const size_t row = top + place(threadIdx.x / 16, i), column = left + place(threadIdx.x % 16, j);
      if (row < matrices.m && column < matrices.n) matrices.c[row * matrices.n + column] = sums[i][j];
    }
  }
}

template <int thread_tile, bool prefetches>
void launch_register_tiles(ladder::Matmul& product, unsigned) {
  const Tiles tiles(product.matrices.m, product.matrices.n, 16 * thread_tile, 16 * thread_tile);
  matmul_register_tiles<thread_tile, prefetches><<<tiles.count, threads>>>(product.matrices, tiles);
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Matmul> exercise(argc, argv);
  exercise.rung("shared_tiles", ladder::blocks_of(32 * 32), [](ladder::Matmul& product, unsigned) {
    const Tiles tiles(product.matrices.m, product.matrices.n, 32, 32);
    matmul_shared_tiles<<<tiles.count, dim3(32, 32)>>>(product.matrices, tiles);
  });
  exercise.rung("registers_4x4", ladder::blocks_of(threads), launch_register_tiles<4, false>);
  exercise.rung("registers_8x8", ladder::blocks_of(threads), launch_register_tiles<8, false>);
  exercise.rung("prefetch", ladder::blocks_of(threads), launch_register_tiles<8, true>);
  return exercise.run();
}
