// The warp reductions of day 13, the warp scan of the scan project, and compaction, for other exercises to
// use.
#pragma once

#include <cuda_runtime.h>

namespace ladder {

constexpr unsigned all_lanes = 0xffffffff;

// Splits the warp into groups of `lanes`, a power of two, and gives each group's sum to its first lane.
// The whole warp must call it.
template <int lanes = 32, class T>
__device__ T sum_of_lanes(T value) {
  for (int stride = lanes / 2; stride > 0; stride /= 2) value += __shfl_down_sync(all_lanes, value, stride);
  return value;
}

// These two give the result to every lane of the group. Lanes swap values in pairs, so it takes no more
// steps.
template <int lanes = 32>
__device__ float sum_in_all_lanes(float value) {
  for (int stride = lanes / 2; stride > 0; stride /= 2) value += __shfl_xor_sync(all_lanes, value, stride);
  return value;
}

template <int lanes = 32>
__device__ float max_in_all_lanes(float value) {
  for (int stride = lanes / 2; stride > 0; stride /= 2)
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, stride));
  return value;
}

// Gives each lane the sum of its value and those of the lanes before it. The whole warp must call it.
template <class T>
__device__ T running_sum_of_lanes(T value) {
  for (unsigned stride = 1; stride < 32; stride *= 2) {
    const T earlier = __shfl_up_sync(all_lanes, value, stride);
    if (threadIdx.x % 32 >= stride) value += earlier;
  }
  return value;
}

// *Compaction* appends some lanes' values to a list, with no gaps. The vote has a bit for each lane that has
// a value, and a lane's place comes from counting the bits below its own. This returns that place, and adds
// to the list's `length`. The whole warp must call it.
__device__ inline unsigned compact(bool has_value, unsigned& length) {
  const unsigned lane = (threadIdx.y * blockDim.x + threadIdx.x) % 32,
                 votes = __ballot_sync(all_lanes, has_value);
  const unsigned place = length + __popc(votes & ((1u << lane) - 1));
  length += __popc(votes);
  return place;
}

}  // namespace ladder
