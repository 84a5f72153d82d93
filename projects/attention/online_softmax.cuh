// The online softmax for a warp's 16 queries, whose scores lie in the tensor cores' accumulators. There, four
// neighbouring lanes share a row, and each lane has a part of two rows: its *upper* and its *lower* one.
#pragma once

#include <cfloat>
#include <ladder/tensor/layouts.cuh>
#include <ladder/warp.hpp>

#include "problem.hpp"

// This is one instruction. exp2f would add several, for results too small to matter here.
__device__ inline float power_of_two(float exponent) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}

// Calls visit(sum, half, column) for each of the lane's sums. `half` is 0 for the upper row and 1 for the
// lower. The column is counted from the lane's own first one, so that it is a constant once the loops are
// unrolled.
template <int width, class Visit>
__device__ void for_each_sum(Accumulators<width>& sums, Visit visit) {
#pragma unroll
  for (int piece = 0; piece < width / 8; ++piece) {
#pragma unroll
    for (int i = 0; i < 4; ++i) visit(sums.pieces[piece][i], i / 2, 8 * piece + i % 2);
  }
}

// Gives a score of -inf to each key that lies past the end, or that its query must not see.
template <int keys>
__device__ void mask(Accumulators<keys>& scores, const Heads& heads, unsigned first_query,
                     unsigned first_key) {
  if (first_key + keys <= heads.keys_seen_by(first_query)) return;
  const unsigned lane = threadIdx.x % 32, upper = first_query + lane / 4,
                 own_first_key = first_key + lane % 4 * 2;
  const int seen[] = {static_cast<int>(heads.keys_seen_by(upper) - own_first_key),
                      static_cast<int>(heads.keys_seen_by(upper + 8) - own_first_key)};
  for_each_sum(scores,
               [&](float& score, int half, int key) { score = key < seen[half] ? score : -INFINITY; });
}

class OnlineSoftmax {
 public:
  // Turns a tile of scores into weights, which are not yet divided by their sum. The hardware has 2^x and not
  // e^x, so the scores' scale also takes in log2(e). One FMA then scales a score and subtracts the maximum.
  template <int keys>
  __device__ void exponentiate(Accumulators<keys>& scores, const Heads& heads) {
    const float scale = heads.scale * 1.442695f;
    float most[] = {-INFINITY, -INFINITY};
    for_each_sum(scores, [&](float score, int half, int) { most[half] = fmaxf(most[half], score); });
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const float largest = ladder::max_in_all_lanes<4>(most[half]) * scale;
      const float larger = largest > most_[half] + slack ? largest : most_[half];
      factor_[half] = power_of_two(most_[half] - larger);
      sum_[half] *= factor_[half];
      most_[half] = larger;
    }
    for_each_sum(scores, [&](float& score, int half, int) {
      score = power_of_two(fmaf(score, scale, -most_[half]));
      sum_[half] += score;
    });
  }

  // Brings what the earlier tiles added to the output into line with the latest maximum.
  template <int width>
  __device__ void rescale(Accumulators<width>& out) const {
    if (__any_sync(ladder::all_lanes, factor_[0] != 1 || factor_[1] != 1)) multiply(out);
  }

  // Divides by the sum of all the weights. Until now, each lane has kept only its own part of that.
  template <int width>
  __device__ void finish(Accumulators<width>& out) {
    for (int half = 0; half < 2; ++half)
      factor_[half] = __fdividef(1, ladder::sum_in_all_lanes<4>(sum_[half]));
    multiply(out);
  }

 private:
  // What is subtracted need not be the true maximum: it has only to keep the weights from overflowing. So it
  // is raised only for a weight past 2^8. Most tiles then leave it alone, and the output needs no rescaling.
  static constexpr float slack = 8;

  template <int width>
  __device__ void multiply(Accumulators<width>& out) const {
    for_each_sum(out, [&](float& value, int half, int) { value *= factor_[half]; });
  }

  float most_[2] = {-FLT_MAX, -FLT_MAX}, sum_[2] = {}, factor_[2] = {};
};
