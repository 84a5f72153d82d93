// Each block counts in shared memory: a plain clear, atomics and plain reads, with barriers between them.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define BINS 26
#define CUDA_CHECK(call)                                                             \
  do {                                                                               \
    cudaError_t error = (call);                                                      \
    if (error != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(error)); \
      exit(EXIT_FAILURE);                                                            \
    }                                                                                \
  } while (0)

__global__ void countLetters(const char* text, int length, unsigned int* counts) {
  extern __shared__ unsigned int local[];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) local[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += blockDim.x * gridDim.x) {
    atomicAdd(&local[text[i] - 'a'], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&counts[bin], local[bin]);
}

int main() {
  const int length = 3001;
  char text[length], *d_text;
  unsigned int expected[BINS] = {0}, counts[BINS], *d_counts;
  for (int i = 0; i < length; i++) {
    text[i] = 'a' + i * i % BINS;
    expected[text[i] - 'a']++;
  }
  CUDA_CHECK(cudaMalloc(&d_text, length));
  CUDA_CHECK(cudaMalloc(&d_counts, sizeof(counts)));
  CUDA_CHECK(cudaMemcpy(d_text, text, length, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(d_counts, 0, sizeof(counts)));

  cudaEvent_t start, stop;
  float milliseconds;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
  CUDA_CHECK(cudaEventRecord(start, 0));
  countLetters<<<4, 128, BINS * sizeof(unsigned int)>>>(d_text, length, d_counts);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaEventRecord(stop, 0));
  CUDA_CHECK(cudaEventSynchronize(stop));
  CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  printf("%.3f ms\n", milliseconds);

  CUDA_CHECK(cudaMemcpy(counts, d_counts, sizeof(counts), cudaMemcpyDeviceToHost));
  return memcmp(counts, expected, sizeof(counts)) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
