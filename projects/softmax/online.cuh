// The *online* softmax finds a row's maximum and its sum together, in one pass and in any order.
#pragma once

#include <cfloat>
#include <ladder/warp.hpp>

// Only a row in which every score is -inf has a sum of zero.
__device__ inline float inverse(float sum) { return sum > 0 ? 1 / sum : 0; }

// What some of a row's scores come to: their maximum, and the sum of exp(score - maximum).
struct Partial {
  float most, sum;

  // The maximum starts finite, because -inf minus -inf would be NaN.
  static __device__ Partial of_nothing() { return {-FLT_MAX, 0}; }

  // Returns the same sum as if a larger maximum had been subtracted from each score.
  __device__ float sum_below(float larger) const { return sum * __expf(most - larger); }

  __device__ Partial with(float score) const {
    const float larger = fmaxf(most, score);
    return {larger, sum_below(larger) + __expf(score - larger)};
  }

  __device__ float probability_of(float score) const { return __expf(score - most) * inverse(sum); }
};

// Merges the lanes' partials, and gives the result to all of them.
__device__ inline Partial over_warp(Partial own) {
  const float most = ladder::max_in_all_lanes(own.most);
  return {most, ladder::sum_in_all_lanes(own.sum_below(most))};
}

// The same for a block of whole warps. A kernel may call it once.
__device__ inline Partial over_block(Partial own) {
  __shared__ Partial of_warps[32];
  const unsigned lane = threadIdx.x % 32;
  own = over_warp(own);
  if (lane == 0) of_warps[threadIdx.x / 32] = own;
  __syncthreads();
  return over_warp(lane < blockDim.x / 32 ? of_warps[lane] : Partial::of_nothing());
}
