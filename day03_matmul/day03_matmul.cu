// Day 3: c = a b with a thread for each output. The two kernels differ only in which thread takes which.
#include <ladder/problems/matmul.hpp>
#include <ladder/tiles.hpp>

using ladder::Matrices, ladder::Tiles;

__device__ void compute_output(Matrices matrices, size_t row, size_t column) {
  // practice: Compute c's element at this row and column, unless that lies outside c. `matrices` has a, b, c,
  //   m, n and k: a is m x k, b is k x n and c is m x n, all row-major.
  // budget uncoalesced: requests 2.1
  const auto [a, b, c, m, n, k] = matrices;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
  // end practice
}

// A warp's lanes run down a column of c. At each step they read 32 floats of a that lie a whole row apart.
__global__ void matmul_uncoalesced(Matrices matrices, Tiles tiles) {
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  compute_output(matrices, tiles.top() + lane, tiles.left() + warp);
}

// A warp's lanes run along a row of c. At each step they read one float of a, and 32 adjacent floats of b.
__global__ void matmul_coalesced(Matrices matrices, Tiles tiles) {
  // practice: Give each thread an output, so that a warp's loads are coalesced. The block has one dimension.
  //   Its tile starts at row tiles.top() and column tiles.left(), is 32 wide, and has a row for each warp.
  // budget coalesced: sectors 5.2
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  compute_output(matrices, tiles.top() + warp, tiles.left() + lane);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Matmul> exercise(argc, argv);
  // A square tile reads the fewest rows of a and columns of b for its outputs.
  constexpr ladder::Blocks blocks = ladder::whole_warp_blocks.preferring(32 * 32);
  exercise.rung("uncoalesced", blocks, [](ladder::Matmul& product, unsigned block) {
    const Tiles tiles(product.matrices.m, product.matrices.n, 32, block / 32);
    matmul_uncoalesced<<<tiles.count, block>>>(product.matrices, tiles);
  });
  exercise.rung("coalesced", blocks, [](ladder::Matmul& product, unsigned block) {
    const Tiles tiles(product.matrices.m, product.matrices.n, block / 32, 32);
    matmul_coalesced<<<tiles.count, block>>>(product.matrices, tiles);
  });
  return exercise.run();
}
