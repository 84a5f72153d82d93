// What the families of kernels share. With -D RECORD a program prints the time of each launch that TIMED
// marks. Otherwise it only makes the launch, for `./ladder predict`.
#pragma once

#include <cstring>
#include <vector>

#ifdef RECORD
#include "../../../common/calibration/stopwatch.cuh"
#define TIMED(...)                                                                               \
  std::printf("%.*s\t%.6f\n", static_cast<int>(std::strstr(#__VA_ARGS__, "<<<") - #__VA_ARGS__), \
              #__VA_ARGS__, nanoseconds_of([&] { __VA_ARGS__; }) / 1e6)
#else
#define TIMED(...) __VA_ARGS__
#endif

constexpr int n = 1 << 24, block = 256, grid = n / block;

__host__ __device__ inline unsigned scrambled(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

template <class T>
T* zeros(size_t count) {
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemset(array, 0, count * sizeof(T));
  return array;
}

template <class T, class ValueAt>
T* filled(size_t count, ValueAt value_at) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = value_at(i);
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemcpy(array, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

// Each is from 0 to 1.
inline float* random_floats(size_t count) {
  return filled<float>(count, [](size_t i) { return scrambled(i) * 0x1p-32f; });
}

inline unsigned* random_words(size_t count) { return filled<unsigned>(count, scrambled); }

__device__ inline int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

inline int finish() { return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1; }
