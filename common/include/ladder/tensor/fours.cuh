// Four neighbouring values, which one instruction loads or stores, and arithmetic on them as a float4.
#pragma once

#include <ladder/tensor/layouts.cuh>

namespace ladder::tensor {

// Returns four 16-bit values as floats.
template <class Half>
__device__ float4 widen(uint2 bits) {
  const auto pair = [](const unsigned& word) {
    if constexpr (is_fp16<Half>) return __half22float2(reinterpret_cast<const __half2&>(word));
    if constexpr (!is_fp16<Half>) return __bfloat1622float2(reinterpret_cast<const __nv_bfloat162&>(word));
  };
  const float2 low = pair(bits.x), high = pair(bits.y);
  return {low.x, low.y, high.x, high.y};
}

template <class Half>
__device__ uint2 narrow(float4 four) {
  return {pack<Half>(four.x, four.y), pack<Half>(four.z, four.w)};
}

template <class Half>
__device__ float4 load_four(const Half* first) {
  return widen<Half>(*reinterpret_cast<const uint2*>(first));
}
__device__ inline float4 load_four(const float* first) { return *reinterpret_cast<const float4*>(first); }

// These return the values as they are stored.
template <class Half>
__device__ float4 store_four(Half* first, float4 four) {
  return widen<Half>(*reinterpret_cast<uint2*>(first) = narrow<Half>(four));
}
__device__ inline float4 store_four(float* first, float4 four) {
  return *reinterpret_cast<float4*>(first) = four;
}

// Returns `function` of the arguments' x, of their y, and so on.
template <class Function, class... Fours>
__device__ float4 each_of(Function function, Fours... fours) {
  return {function(fours.x...), function(fours.y...), function(fours.z...), function(fours.w...)};
}

__device__ inline float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
__device__ inline float4 operator*(float4 a, float b) { return {a.x * b, a.y * b, a.z * b, a.w * b}; }
__device__ inline float total_of(float4 a) { return a.x + a.y + (a.z + a.w); }

// Returns sum + a . b.
__device__ inline float add_dot(float sum, float4 a, float4 b) {
  return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

// Lanes whose numbers differ only from the bit `least` up get the sum of their fours. The whole warp must
// call it.
template <int least>
__device__ float4 sum_across_lanes(float4 four) {
#pragma unroll
  for (int stride = least; stride < 32; stride *= 2)
    four = four + each_of([=](float value) { return __shfl_xor_sync(0xffffffff, value, stride); }, four);
  return four;
}

}  // namespace ladder::tensor
