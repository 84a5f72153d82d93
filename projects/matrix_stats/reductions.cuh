// Reduces a value in each thread to one for the matrix: a tree in each block, and then an atomic.
#pragma once

#include <climits>

#include "elements.cuh"

constexpr unsigned largest_block = 512;

// Day 11's tree, for any way of combining two values. Thread 0 gets the result. The block's size must be a
// power of two, and all its threads must call this.
template <class T, class Combine>
__device__ T block_reduce(T value, Combine combine) {
  __shared__ T partial[largest_block];
  const unsigned thread = threadIdx.x;
  partial[thread] = value;
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (thread < stride) partial[thread] = value = combine(value, partial[thread + stride]);
  }
  return value;
}

__device__ inline void atomic_min(int* address, int value) { atomicMin(address, value); }
__device__ void atomic_min(float* address, float value);  // in matrix_stats.cu

// Every thread of the block must call these.
__device__ inline void contribute_sum(Totals* totals, long long sum) {
  sum = block_reduce(sum, [](long long x, long long y) { return x + y; });
  if (threadIdx.x == 0) ladder::atomic_add(&totals->sum, sum);
}

__device__ inline void contribute_max(Totals* totals, int most) {
  most = block_reduce(most, [](int x, int y) { return max(x, y); });
  if (threadIdx.x == 0) atomicMax(&totals->max, most);
}

template <class T>
__device__ void contribute_min(MatrixB<T> b, T least) {
  least = block_reduce(least, [](T x, T y) { return min(x, y); });
  if (threadIdx.x == 0) atomic_min(b.min, least);
}

// The maximum starts at INT_MIN, because a start of 0 would be larger than all of a negative matrix.
template <class T>
__global__ void reset(Totals* totals, MatrixB<T> b) {
  *totals = {0, INT_MIN};
  *b.min = RuleForB<T>::largest;
}
