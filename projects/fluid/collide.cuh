// What a cell does with the populations that have streamed into it. All the rungs share this.
#pragma once

#include "problem.hpp"

// In water, the populations move a part of the way to equilibrium. A wall sends each one back where it came
// from.
__device__ inline Populations collided(const Populations& arrived, uint8_t kind, float relaxation) {
  Populations leaving;
  if (kind == wall || kind == lid) {
    const float push = kind == lid ? 6 * drive_speed : 0;
#pragma unroll
    for (int d = 0; d < directions; ++d) leaving.of[d] = arrived.of[8 - d] + push * (weight_of(d) * dx_of(d));
    return leaving;
  }
  const Flow flow = kind == inlet ? Flow{1, drive_speed, 0} : flow_of(arrived);
  const float part = kind == inlet ? 1 : relaxation;
#pragma unroll
  for (int d = 0; d < directions; ++d)
    leaving.of[d] = arrived.of[d] + part * (equilibrium(flow, d) - arrived.of[d]);
  return leaving;
}
