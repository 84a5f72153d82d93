// B has 8 columns, but is loaded as if it had 16.
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void product(const half* a, const half* b, float* d) {
  fragment<matrix_a, 32, 8, 16, half, row_major> left;
  fragment<matrix_b, 32, 8, 16, half, row_major> right;
  fragment<accumulator, 32, 8, 16, float> sums;
  fill_fragment(sums, 0);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);  // finding: out_of_bounds
  mma_sync(sums, left, right, sums);
  store_matrix_sync(d, sums, 8, mem_row_major);
}
int main() {
  half *a, *b;
  float* d;
  cudaMalloc(&a, 32 * 16 * sizeof(half));
  cudaMalloc(&b, 16 * 8 * sizeof(half));
  cudaMalloc(&d, 32 * 8 * sizeof(float));
  cudaMemset(a, 0, 32 * 16 * sizeof(half));
  cudaMemset(b, 0, 16 * 8 * sizeof(half));
  product<<<1, 32>>>(a, b, d);
  cudaDeviceSynchronize();
}
