// One thread of each block adds to the total under a lock, whose holder waits for nothing and so lets go.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

struct Lock {
  int* taken;

  __device__ void acquire() {
    while (atomicCAS(taken, 0, 1) != 0) {
    }
    __threadfence();
  }

  __device__ void release() {
    __threadfence();
    atomicExch(taken, 0);
  }
};

__global__ void sumIndices(Lock lock, long long* total) {
  __shared__ int blockTotal;
  if (threadIdx.x == 0) blockTotal = 0;
  __syncthreads();
  atomicAdd(&blockTotal, blockIdx.x * blockDim.x + threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) {
    lock.acquire();
    *total += blockTotal;
    lock.release();
  }
}

int main() {
  const int blocks = 10, threads = 64, n = blocks * threads;
  Lock lock;
  long long total = 0, *d_total;
  cudaMalloc((void**)&lock.taken, sizeof(int));
  cudaMalloc((void**)&d_total, sizeof(total));
  cudaMemset(lock.taken, 0, sizeof(int));
  cudaMemset(d_total, 0, sizeof(total));
  sumIndices<<<blocks, threads>>>(lock, d_total);
  cudaMemcpy(&total, d_total, sizeof(total), cudaMemcpyDeviceToHost);
  printf("total = %lld\n", total);
  return total != n * (n - 1) / 2;
}
