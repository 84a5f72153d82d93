// With __shared__, the threads fill one array together.
#include <cstdio>
__global__ void add_pair(float* out) {
  __shared__ float tile[2];
  if (threadIdx.x == 0) tile[0] = 1;
  if (threadIdx.x == 1) tile[1] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[0] + 2 * tile[1];
}
int main() {
  float *out, first = 0;
  cudaMalloc(&out, 32 * sizeof(float));
  add_pair<<<1, 32>>>(out);
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  puts(first == 3 ? "ok" : "WRONG");
  return first != 3;
}
