// Day 18: c = a b again, with each float fetched once for many outputs.
#include <ladder/problems/matmul.hpp>
#include <ladder/tiles.hpp>

using ladder::Matrices, ladder::Tiles;

// Outside the matrix it is zero, which adds nothing to a sum. So tiles may overhang.
__device__ float element(const float* matrix, size_t rows, size_t columns, size_t row, size_t column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

// Still a thread for each output. It fetches one float of a and one of b, and uses 32 of each.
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

// From here on 16 x 16 threads each keep `patch` x `patch` outputs in registers, and go along k in slabs.
constexpr int threads = 16 * 16;
constexpr int depth = 8;  // measured: prefetching 16 takes more registers than there are

// Where a thread's ith row or column lies in the tile. They come in runs of four, which one instruction reads
// from shared memory, and neighbouring threads have neighbouring runs, so that no banks conflict.
__device__ unsigned place(unsigned thread, int i) { return i / 4 * 64 + thread * 4 + i % 4; }

template <int patch>
struct alignas(16) Slabs {
  static constexpr int side = 16 * patch;
  float a[depth][side + 4];  // transposed, to make those runs; padded, as on day 10
  float b[depth][side];
};

// A thread's share of the two slabs, on its way from global to shared memory.
template <int patch>
struct Share {
  static constexpr int side = 16 * patch, count = side * depth / threads;
  float a[count], b[count];

  __device__ void fetch(const Matrices& from, size_t top, size_t left, size_t start) {
    for (int i = 0; i < count; ++i) {
      const unsigned index = threadIdx.x + i * threads;
      a[i] = element(from.a, from.m, from.k, top + index / depth, start + index % depth);
      b[i] = element(from.b, from.k, from.n, start + index / side, left + index % side);
    }
  }

  __device__ void store(Slabs<patch>& slabs) const {
    for (int i = 0; i < count; ++i) {
      const unsigned index = threadIdx.x + i * threads;
      slabs.a[index % depth][index / depth] = a[i];
      slabs.b[index / side][index % side] = b[i];
    }
  }
};

// An array can live in registers only if every index is a constant, so these loops must be unrolled.
template <int patch>
__device__ void multiply(const Slabs<patch>& slabs, float (&sums)[patch][patch]) {
  const unsigned x = threadIdx.x % 16, y = threadIdx.x / 16;
#pragma unroll
  for (int step = 0; step < depth; ++step) {
    for (int i = 0; i < patch; ++i) {
      for (int j = 0; j < patch; ++j) sums[i][j] += slabs.a[step][place(y, i)] * slabs.b[step][place(x, j)];
    }
  }
}

// The bounds have the compiler leave registers enough for two blocks on a multiprocessor.
template <int patch, bool prefetches>
__global__ void __launch_bounds__(threads, 2) matmul_register_tiles(Matrices matrices, Tiles tiles) {
  __shared__ Slabs<patch> slabs;
  const size_t top = tiles.top(), left = tiles.left();
  float sums[patch][patch] = {};
  Share<patch> share;
  if (prefetches) share.fetch(matrices, top, left, 0);
  for (size_t start = 0; start < matrices.k; start += depth) {
    if (!prefetches) share.fetch(matrices, top, left, start);
    share.store(slabs);
    __syncthreads();
    if (prefetches)
      share.fetch(matrices, top, left, start + depth);  // nothing waits for it until the next round
    multiply(slabs, sums);
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < patch; ++i) {
    for (int j = 0; j < patch; ++j) {
      const size_t row = top + place(threadIdx.x / 16, i), column = left + place(threadIdx.x % 16, j);
      if (row < matrices.m && column < matrices.n) matrices.c[row * matrices.n + column] = sums[i][j];
    }
  }
}

template <int patch, bool prefetches>
void launch_register_tiles(ladder::Matmul& product, unsigned) {
  const Tiles tiles(product.matrices.m, product.matrices.n, 16 * patch, 16 * patch);
  matmul_register_tiles<patch, prefetches><<<tiles.count, threads>>>(product.matrices, tiles);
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
