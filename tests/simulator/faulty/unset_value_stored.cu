// Each thread has its own array, and reads the element that only its neighbour has set.
#include <cstdio>
__global__ void swap_pairs(int* out) {
  int pair[2];
  pair[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = pair[1 - threadIdx.x];  // note: uninitialized
}
int main() {
  int* out;
  cudaMallocManaged(&out, 2 * sizeof(int));
  swap_pairs<<<1, 2>>>(out);
  cudaDeviceSynchronize();
  puts(out[0] == 1 ? "ok" : "WRONG");
}
