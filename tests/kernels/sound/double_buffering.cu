// Two shared buffers take turns, so one barrier a step is enough. Two streams each smooth half of the rings.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int RING = 96, RINGS = 4, STEPS = 5;

__constant__ int c_weights[3];

__global__ void __launch_bounds__(RING) smooth(int* rings) {
  __shared__ int buffers[2][RING];
  int t = threadIdx.x, current = 0;
  buffers[0][t] = rings[blockIdx.x * RING + t];
  for (int step = 0; step < STEPS; step++) {
    __syncthreads();
    int sum = 0;
#pragma unroll
    for (int k = 0; k < 3; k++) sum += c_weights[k] * buffers[current][(t + k) % RING];
    current ^= 1;
    buffers[current][t] = sum;
  }
  rings[blockIdx.x * RING + t] = buffers[current][t];
}

int main() {
  const int weights[3] = {1, 2, 1}, n = RING * RINGS, half = n / 2;
  int* rings;
  cudaMallocHost(&rings, n * sizeof(int));
  for (int i = 0; i < n; i++) rings[i] = i % 11;

  std::vector<int> expected(rings, rings + n);
  for (int step = 0; step < STEPS; step++) {
    std::vector<int> next(n);
    for (int i = 0; i < n; i++) {
      for (int k = 0; k < 3; k++) next[i] += weights[k] * expected[i / RING * RING + (i + k) % RING];
    }
    expected = next;
  }

  cudaMemcpyToSymbol(c_weights, weights, sizeof(weights));
  cudaStream_t streams[2];
  for (int s = 0; s < 2; s++) {
    int* d_rings;
    cudaStreamCreate(&streams[s]);
    cudaMallocAsync(&d_rings, half * sizeof(int), streams[s]);
    cudaMemcpyAsync(d_rings, rings + s * half, half * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
    smooth<<<RINGS / 2, RING, 0, streams[s]>>>(d_rings);
    cudaMemcpyAsync(rings + s * half, d_rings, half * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
    cudaFreeAsync(d_rings, streams[s]);
  }
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }

  bool right = std::equal(expected.begin(), expected.end(), rings);
  std::puts(right ? "PASSED" : "FAILED");
  return !right;
}
