// How the blocks of one phase get what those of the phase before have worked out.
#pragma once

#include <cfloat>
#include <ladder/tensor/fours.cuh>
#include <ladder/warp.hpp>

#include "gelu.cuh"
#include "phases.hpp"

constexpr unsigned decode_warps = 8, decode_threads = 32 * decode_warps;

// The persistent kernel has one more warp, which must not take part. So this is not __syncthreads().
__device__ inline void sync_decoders() { asm volatile("bar.sync 1, %0;" ::"n"(decode_threads) : "memory"); }

struct DecodeStorage {
  float4 input[most_width];  // `down` has four widths of inputs.
  float sums[2][most_segments];
  float2 moments[decode_warps];
  Split of_warps[decode_warps];
};

// `relaxed.gpu` is `volatile` for this GPU alone: a block that is waiting for such a store will see it.
__device__ inline void send(float* to, float value) {
  asm volatile("st.relaxed.gpu.global.f32 [%0], %1;" ::"l"(to), "f"(value) : "memory");
}
__device__ inline void send(float4* to, float4 four) {
  asm volatile("st.relaxed.gpu.global.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(to), "f"(four.x), "f"(four.y),
               "f"(four.z), "f"(four.w)
               : "memory");
}

// Loads `count` float4s that an earlier phase wrote, again and again until none is missing. Where `is_wanted`
// is false it gives zeros. The whole warp must call it.
template <class Source, int count, class AddressOf, class IsWanted>
__device__ void receive(float4 (&fours)[count], AddressOf address_of, IsWanted is_wanted) {
#pragma unroll
  for (float4& four : fours) four = {};
  do {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      if (is_wanted(i)) fours[i] = Source::load(address_of(i));
    }
  } while (Source::is_any_missing(fours));
}

// A block-stride loop over `count` items, rounded up to whole warps so that `visit` may use warp operations.
template <class Visit>
__device__ void for_each_in_whole_warps(unsigned count, unsigned stride, Visit visit) {
#pragma unroll 1
  for (unsigned i = threadIdx.x; i / 32 * 32 < count; i += stride) visit(i);
}

// Every block needs a product's whole input, and these three put it in shared memory. `count` is in float4s.

// A layer norm is cheap enough for each block to work out for itself. The residual stream's mean is small
// beside its deviation, so one pass is accurate.
template <class Source>
__device__ void take_normed(DecodeStorage& shared, const float4* x, Norm norm, unsigned count) {
  const float per_column = __fdividef(0.25f, static_cast<float>(count));
  const auto of_norm = [&](const float* vector, size_t i) {
    return i < count ? load_four(vector + 4 * i) : float4{};
  };
  float4 gain = of_norm(norm.gain, threadIdx.x), bias = of_norm(norm.bias, threadIdx.x);
  float sum = 0, squares = 0;
  for_each_in_whole_warps(count, decode_threads, [&](unsigned i) {
    float4 four[1];
    receive<Source>(
        four, [&](int) { return x + i; }, [&](int) { return i < count; });
    shared.input[i] = four[0];
    sum += total_of(four[0]), squares = add_dot(squares, four[0], four[0]);
  });
  sum = ladder::sum_of_lanes(sum), squares = ladder::sum_of_lanes(squares);
  if (threadIdx.x % 32 == 0) shared.moments[threadIdx.x / 32] = {sum, squares};
  sync_decoders();

  sum = squares = 0;
#pragma unroll
  for (const float2 of_warp : shared.moments) sum += of_warp.x, squares += of_warp.y;
  const float mean = sum * per_column, scale = rsqrtf(squares * per_column - mean * mean + norm_epsilon);
  const auto normed = [=](float value, float g, float b) { return (value - mean) * scale * g + b; };
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < count; i += decode_threads) {
    if (i >= decode_threads) gain = of_norm(norm.gain, i), bias = of_norm(norm.bias, i);
    shared.input[i] = each_of(normed, shared.input[i], gain, bias);
  }
}

// Merges four columns of several splits, by the online softmax's rule.
struct Merged {
  float4 values{};
  float most = -FLT_MAX, sum = 0;

  // Each split's values are followed by its most_and_sum.
  template <int count>
  __device__ explicit Merged(const float4 (&fours)[count]) {
#pragma unroll
    for (int i = 1; i < count; i += 2) most = fmaxf(most, fours[i].x);
#pragma unroll
    for (int i = 1; i < count; i += 2) {
      const float factor = power_of_two(fours[i].x - most);
      values = values + fours[i - 1] * factor, sum += fours[i].y * factor;
    }
  }

  static __device__ const float4* address_of(int i, const Split* splits, unsigned four) {
    return i % 2 == 0 ? &splits[i / 2].values[four] : &splits[i / 2].most_and_sum;
  }
};

template <class Source>
__device__ void take_merged(DecodeStorage& shared, const Split* splits, unsigned count) {
  for_each_in_whole_warps(count, decode_threads, [&](unsigned i) {
    const Split* of_head = splits + min(i, count - 1) / fours_in_head * splits_of_head;
    // Blocks that were idle during attention poll one address first. Polling all eight would flood L2, and
    // delay the stores that they are waiting for.
    if (blockIdx.x >= count / fours_in_head * splits_of_head) {
      float4 first[1];
      receive<Source>(
          first, [&](int) { return &of_head->most_and_sum; }, [](int) { return true; });
    }
    float4 fours[2 * splits_of_head];
    receive<Source>(
        fours, [&](int j) { return Merged::address_of(j, of_head, i % fours_in_head); },
        [](int) { return true; });
    const Merged merged(fours);
    shared.input[i] = merged.values * __fdividef(1, merged.sum);
  });
}

template <class Source>
__device__ void take_as_it_is(DecodeStorage& shared, const float4* in, unsigned count) {
  constexpr int at_once = 3;
  for_each_in_whole_warps(count, at_once * decode_threads, [&](unsigned first) {
    const auto is_wanted = [&](int i) { return first + i * decode_threads < count; };
    float4 fours[at_once];
    receive<Source>(
        fours, [&](int i) { return in + first + size_t{decode_threads} * i; }, is_wanted);
#pragma unroll
    for (int i = 0; i < at_once; ++i) {
      if (is_wanted(i)) shared.input[first + i * decode_threads] = fours[i];
    }
  });
}
