// The end of every rung: choosing the next token from the logits, without bringing them to the host.
#pragma once

#include <ladder/tensor/sequence.cuh>
#include <ladder/warp.hpp>

#include "model.hpp"

constexpr unsigned choose_threads = 1024;

// Returns an integer that sorts as the float does.
__device__ inline unsigned key_of(float value) {
  const unsigned bits = __float_as_uint(value + 0.0f);  // The sum turns -0 into 0.
  return bits >> 31 ? ~bits : bits | 1u << 31;
}

// *Radix select* finds the k-th largest key a byte at a time, with a histogram of the keys that match so far.
// The whole block must call it.
__device__ inline unsigned kth_largest_key(const float* logits, unsigned count, unsigned k) {
  __shared__ unsigned histogram[256], found;
  unsigned prefix = 0;
  for (int shift = 24; shift >= 0; shift -= 8) {
    if (threadIdx.x < 256) histogram[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += choose_threads) {
      const unsigned key = key_of(logits[i]);
      if ((key ^ prefix) >> shift < 256) atomicAdd(&histogram[key >> shift & 255], 1);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      unsigned digit = 255;
      for (; histogram[digit] < k; --digit) k -= histogram[digit];
      found = prefix | digit << shift;
    }
    __syncthreads();
    prefix = found;
  }
  return prefix;
}

struct Candidate {
  float score;
  unsigned token;
};

// Returns the token with the largest score in the warp, and of equals the first. The whole warp must call it.
__device__ inline Candidate best_of_lanes(Candidate own) {
  const float most = ladder::max_in_all_lanes(own.score);
  unsigned token = own.score == most ? own.token : ~0u;
  for (int stride = 16; stride > 0; stride /= 2)
    token = min(token, __shfl_xor_sync(ladder::all_lanes, token, stride));
  return {most, token};
}

// A block takes a sequence.
template <bool samples>
__global__ void __launch_bounds__(choose_threads)
    choose_token(LaunchInfo launch, Step step, unsigned vocabulary) {
  launch.wait();
  const float* logits = step.logits + size_t{blockIdx.x} * vocabulary;
  const Sampling& sampling = step.sampling;
  const bool has_top_k = samples && sampling.top_k < vocabulary;
  const unsigned least_key = has_top_k ? kth_largest_key(logits, vocabulary, sampling.top_k) : 0;
  const unsigned position = samples ? *step.cached_on_device + step.fresh : 0;

  // One SM must read all the logits, so each thread keeps many loads in flight.
  constexpr unsigned at_once = samples ? 1 : 25;
  Candidate best{-INFINITY, 0};
  for (unsigned first = threadIdx.x; first < vocabulary; first += at_once * choose_threads) {
    float scores[at_once];
#pragma unroll
    for (unsigned i = 0, token = first; i < at_once; ++i, token += choose_threads)
      scores[i] = token < vocabulary ? logits[token] : -INFINITY;
#pragma unroll
    for (unsigned i = 0, token = first; i < at_once; ++i, token += choose_threads) {
      if (samples && key_of(scores[i]) < least_key) continue;
      if (samples) scores[i] += sampling.temperature * sampling.noise(blockIdx.x, position, token);
      if (scores[i] > best.score) best = {scores[i], token};
    }
  }

  __shared__ Candidate of_warps[choose_threads / 32];
  best = best_of_lanes(best);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = best;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  best = best_of_lanes(of_warps[threadIdx.x]);
  if (threadIdx.x == 0) step.next_tokens[blockIdx.x] = static_cast<int>(best.token);
}

inline void choose(Sequence& sequence, const Step& step, unsigned vocabulary) {
  sequence.launch("choice", {step.batch, choose_threads},
                  step.sampling.temperature > 0 ? choose_token<true> : choose_token<false>, step, vocabulary);
}
