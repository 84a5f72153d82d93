// The two fused passes, with enough bytes in flight to keep the memory busy. The number of columns must be a
// multiple of four.
#pragma once

#include "reductions.cuh"

constexpr int loads_in_flight = 4;

// Calls visit(row, column, four elements from there) for this thread's share of the matrix. It loads several
// int4s before it uses the first, so that their latencies overlap.
template <class Visit>
__device__ void for_each_four(const int* __restrict__ a, Shape shape, Visit visit) {
  const unsigned stride = 4 * blockDim.x;
  for (size_t row = blockIdx.x; row < shape.rows; row += gridDim.x) {
    const int* line = a + row * shape.columns;
    for (size_t first = 4 * threadIdx.x; first < shape.columns; first += loads_in_flight * stride) {
      int4 fours[loads_in_flight];
#pragma unroll
      for (int i = 0; i < loads_in_flight; ++i) {
        if (first + i * stride < shape.columns)
          fours[i] = *reinterpret_cast<const int4*>(line + first + i * stride);
      }
#pragma unroll
      for (int i = 0; i < loads_in_flight; ++i) {
        if (first + i * stride < shape.columns) visit(row, first + i * stride, fours[i]);
      }
    }
  }
}

// __stcs tells the cache that nothing will read these again soon.
__device__ inline void store_four(int* to, int x, int y, int z, int w) {
  __stcs(reinterpret_cast<int4*>(to), make_int4(x, y, z, w));
}
__device__ inline void store_four(float* to, float x, float y, float z, float w) {
  __stcs(reinterpret_cast<float4*>(to), make_float4(x, y, z, w));
}

__global__ void make_totals_and_c_wide(const int* __restrict__ a, Totals* totals, int* c, Shape shape) {
  long long sum = 0;
  int most = INT_MIN;
  for_each_four(a, shape, [&](size_t row, size_t column, int4 four) {
    const int* line = a + row * shape.columns;
    const int left = line[left_of(column, shape)], right = line[right_of(column + 3, shape)];  // from L1
    const auto [x, y, z, w] = four;
    sum += static_cast<long long>(x) + y + z + w;
    most = max(most, max(max(x, y), max(z, w)));
    store_four(c + row * shape.columns + column, element_of_c(left, x, y), element_of_c(x, y, z),
               element_of_c(y, z, w), element_of_c(z, w, right));
  });
  contribute_sum(totals, sum);
  contribute_max(totals, most);
}

template <class T>
__global__ void make_b_wide(const int* __restrict__ a, const Totals* totals, MatrixB<T> b, Shape shape) {
  const RuleForB<T> rule(*totals, shape);
  T least = RuleForB<T>::largest;
  for_each_four(a, shape, [&](size_t row, size_t column, int4 four) {
    const T x = rule(four.x, row, column), y = rule(four.y, row, column + 1);
    const T z = rule(four.z, row, column + 2), w = rule(four.w, row, column + 3);
    least = min(least, min(min(x, y), min(z, w)));
    store_four(b.elements + row * shape.columns + column, x, y, z, w);
  });
  contribute_min(b, least);
}
