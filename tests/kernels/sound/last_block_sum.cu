// A sum in one launch: each block publishes its part behind a fence, and the last to finish adds them up.
#include <cuda.h>
#include <stdio.h>

#define THREADS 64
#define BLOCKS 12

__device__ unsigned int finished = 0;

__device__ int blockSum(int value) {
  __shared__ int partial[THREADS];
  partial[threadIdx.x] = value;
  __syncthreads();
  for (int stride = THREADS / 2; stride > 0; stride >>= 1) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  return threadIdx.x == 0 ? partial[0] : 0;
}

__global__ void sumAll(const int* in, volatile int* parts, int* total) {
  __shared__ bool isLast;
  int sum = blockSum(in[blockIdx.x * THREADS + threadIdx.x]);
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = sum;
    __threadfence();
    isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;

  sum = blockSum(threadIdx.x < gridDim.x ? parts[threadIdx.x] : 0);
  if (threadIdx.x == 0) {
    *total = sum;
    finished = 0;  // for the next launch
  }
}

int main(void) {
  const int n = THREADS * BLOCKS;
  int values[n], total = 0, *d_values, *d_parts, *d_total;
  for (int i = 0; i < n; i++) values[i] = i;
  cudaMalloc((void**)&d_values, sizeof(values));
  cudaMalloc((void**)&d_parts, BLOCKS * sizeof(int));
  cudaMalloc((void**)&d_total, sizeof(int));
  cudaMemcpy(d_values, values, sizeof(values), cudaMemcpyHostToDevice);
  for (int run = 0; run < 2; run++) sumAll<<<BLOCKS, THREADS>>>(d_values, d_parts, d_total);
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  printf("sum = %d\n", total);
  cudaDeviceReset();
  return total != n * (n - 1) / 2;
}
