// Times work on the GPU as the lessons' harness does: between two events, after the L2 cache was flushed.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>

// The tests define REHEARSAL, and run every kernel briefly in the simulator. Its times mean nothing.
#ifdef REHEARSAL
constexpr bool is_rehearsal = true;
#else
constexpr bool is_rehearsal = false;
#endif

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "A CUDA call failed: %s\n", cudaGetErrorString(error));
  std::exit(3);
}

inline const cudaDeviceProp& device() {
  static const cudaDeviceProp properties = [] {
    cudaDeviceProp read{};
    check(cudaGetDeviceProperties(&read, 0));
    return read;
  }();
  return properties;
}

// Returns the median of several runs, in nanoseconds.
template <class Work>
double nanoseconds_of(Work work) {
  constexpr int runs = is_rehearsal ? 1 : 15;
  const size_t flush_bytes = is_rehearsal ? 1 : 2 * static_cast<size_t>(device().l2CacheSize);
  void* flush = nullptr;
  cudaEvent_t start = nullptr, stop = nullptr;
  check(cudaMalloc(&flush, flush_bytes));
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float milliseconds[runs];
  work();  // The first launch also loads the kernel.
  for (float& elapsed : milliseconds) {
    check(cudaMemsetAsync(flush, 0, flush_bytes));
    check(cudaEventRecord(start));
    work();
    check(cudaEventRecord(stop));
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    check(cudaEventElapsedTime(&elapsed, start, stop));
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  check(cudaFree(flush));
  std::sort(milliseconds, milliseconds + runs);
  return 1e6 * milliseconds[runs / 2];
}
