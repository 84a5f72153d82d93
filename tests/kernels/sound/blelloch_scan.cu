// An exclusive scan up a tree and down. Slots change hands at every level, and the padding stays unwritten.
#include <stdio.h>
#include <stdlib.h>

#include "cuda_runtime.h"

#define N 256
#define PADDED(i) ((i) + ((i) >> 5))

inline void check(cudaError_t error, const char* what) {
  if (error == cudaSuccess) return;
  printf("%s: %s\n", what, cudaGetErrorName(error));
  exit(1);
}

__global__ void scan(const float* in, float* out, int n) {
  extern __shared__ float tree[];
  int t = threadIdx.x;
  for (int i = t; i < n; i += blockDim.x) tree[PADDED(i)] = in[i];

  for (int span = 2; span <= n; span *= 2) {
    __syncthreads();
    int right = (t + 1) * span - 1;
    if (right < n) tree[PADDED(right)] += tree[PADDED(right - span / 2)];
  }
  if (t == 0) tree[PADDED(n - 1)] = 0;  // no barrier: thread 0 wrote the root itself

  for (int span = n; span >= 2; span /= 2) {
    __syncthreads();
    int right = (t + 1) * span - 1, left = right - span / 2;
    if (right < n) {
      float leftSum = tree[PADDED(left)];
      tree[PADDED(left)] = tree[PADDED(right)];
      tree[PADDED(right)] += leftSum;
    }
  }
  __syncthreads();
  for (int i = t; i < n; i += blockDim.x) out[i] = tree[PADDED(i)];
}

int main() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0), "properties");
  printf("%s: %d registers and %zu shared bytes an SM\n", device.name, device.regsPerMultiprocessor,
         device.sharedMemPerMultiprocessor);

  size_t bytes = N * sizeof(float);
  float *values = (float*)malloc(bytes), *sums = (float*)malloc(bytes), *d_values, *d_sums;
  for (int i = 0; i < N; i++) values[i] = rand() % 10;
  check(cudaMalloc((void**)&d_values, bytes), "allocation");
  check(cudaMalloc((void**)&d_sums, bytes), "allocation");
  check(cudaMemcpy(d_values, values, bytes, cudaMemcpyHostToDevice), "upload");
  scan<<<1, N / 2, PADDED(N) * sizeof(float)>>>(d_values, d_sums, N);
  check(cudaPeekAtLastError(), "launch");
  check(cudaMemcpy(sums, d_sums, bytes, cudaMemcpyDeviceToHost), "download");

  int wrong = 0;
  float running = 0;
  for (int i = 0; i < N; i++) {
    wrong += fabs(sums[i] - running) > 1e-3;
    running += values[i];
  }
  free(values);
  free(sums);
  return wrong != 0;
}
