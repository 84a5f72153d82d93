// A test of the float atomic_min. In the simulator, blocks hardly ever call it at the same time, so a version
// that gave up after a failed swap would seem right.
#pragma once

#include <algorithm>

#include "reductions.cuh"

// All threads call atomic_min on each word at once. They take turns to offer the least value, 1.
__global__ void contest(float* words, unsigned count) {
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) words[i] = RuleForB<float>::largest;
  __syncthreads();
  for (unsigned i = 0; i < count; ++i) atomic_min(&words[i], 1.0f + (threadIdx.x + i) % blockDim.x);
}

bool atomic_min_wins_contest() {
  constexpr unsigned threads = 3, count = 1024;
  const ladder::DeviceMemory memory = ladder::allocate_device(count * sizeof(float));
  auto* words = static_cast<float*>(memory.get());
  contest<<<1, threads>>>(words, count);
  const std::vector<float> least = ladder::download(words, count);
  return std::count(least.begin(), least.end(), 1.0f) == count;
}
