// Each half of a warp sums through shared memory, ordered only by __syncwarp over the lanes still at work.
#include <cassert>
#include <cstdio>

constexpr int kGroup = 16, kThreads = 64, kGroups = 8;

template <typename T>
__global__ void sumGroups(T* sums) {
  __shared__ T slots[kThreads];
  const int t = threadIdx.x, rank = t % kGroup, firstLane = t % warpSize - rank;
  const int i = blockIdx.x * blockDim.x + t;
  assert(blockDim.x == kThreads);
  slots[t] = i;
  for (int active = kGroup; active > 1 && rank < active; active /= 2) {
    __syncwarp(((1u << active) - 1) << firstLane);
    if (rank < active / 2) slots[t] += slots[t + active / 2];
  }
  if (rank == 0) sums[i / kGroup] = slots[t];
  if (i == 0) printf("the first group sums to %d\n", (int)slots[0]);
}

template <typename T>
bool sumsAreRight() {
  T sums[kGroups], *d_sums;
  cudaMalloc(&d_sums, sizeof sums);
  sumGroups<T><<<kGroups * kGroup / kThreads, kThreads>>>(d_sums);
  cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
  cudaFree(d_sums);
  for (int g = 0; g < kGroups; ++g) {
    if (sums[g] != g * kGroup * kGroup + kGroup * (kGroup - 1) / 2) return false;
  }
  return true;
}

int main() { return sumsAreRight<int>() && sumsAreRight<double>() ? 0 : 1; }
