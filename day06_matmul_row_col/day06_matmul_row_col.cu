// Day 6: c = a b with a thread for each row of c, and then for each column. Both have too few threads.
#include <ladder/problems/matmul.hpp>

using ladder::Matrices;

// Each thread walks along its own row of a. That suits a CPU, and scatters a warp's load over 32 sectors.
__global__ void matmul_thread_per_row(Matrices matrices) {
  // practice: Compute a whole row of c. There is a thread for each, and perhaps a few more. `matrices` has a,
  //   b, c, m, n and k: a is m x k, b is k x n and c is m x n, all row-major.
  // budget thread_per_row: requests 2.1
  const auto [a, b, c, m, n, k] = matrices;
  const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= m) return;
  for (size_t column = 0; column < n; ++column) {
    float sum = 0;
    for (size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
  }
  // end practice
}

// Each thread jumps down its own column of b. That is a CPU's worst case, and a warp's load is 4 sectors.
__global__ void matmul_thread_per_column(Matrices matrices) {
  // practice: Now there is a thread for each column of c. Compute the whole of this thread's.
  // budget thread_per_column: sectors 5.2
  const auto [a, b, c, m, n, k] = matrices;
  const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (column >= n) return;
  for (size_t row = 0; row < m; ++row) {
    float sum = 0;
    for (size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
  }
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Matmul> exercise(argc, argv);
  // A block stays on one SM, so small blocks spread the few threads over the most SMs.
  constexpr ladder::Blocks blocks = ladder::any_blocks.preferring(32);
  exercise.rung("thread_per_row", blocks, [](ladder::Matmul& product, unsigned block) {
    matmul_thread_per_row<<<ladder::blocks_for(product.matrices.m, block), block>>>(product.matrices);
  });
  exercise.rung("thread_per_column", blocks, [](ladder::Matmul& product, unsigned block) {
    matmul_thread_per_column<<<ladder::blocks_for(product.matrices.n, block), block>>>(product.matrices);
  });
  return exercise.run();
}
