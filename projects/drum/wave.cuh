// One step of the wave equation for one spot, which all the rungs share.
#pragma once

#include "problem.hpp"

// As the mouth's pressure rises above the pipe's, the air flows faster, but the reed also shuts further.
__device__ inline float flow_through_reed(Medium medium, float pressure) {
  const float drop = medium.breath - pressure;
  return medium.reed_flow * fmaxf(1 - drop, 0) * drop / sqrtf(fabsf(drop) + smooth_drop);
}

struct Motion {
  float displacement = 0, velocity = 0;

  __device__ float tension(Medium medium) const { return displacement + medium.viscosity * velocity; }

  // A spot is pulled towards its neighbours, whose tensions add up to `around`.
  __device__ Motion after_step(Medium medium, Spot spot, float around) const {
    float speed =
        spot.keep * velocity + medium.courant_squared * (around - spot.neighbours * tension(medium));
    if (spot.role == Role::reed) speed += flow_through_reed(medium, velocity);
    return {displacement + speed, speed};
  }
};

// Moves one spot on by a step, from `now` to `next`. The spot at the microphone also writes the sample.
__device__ inline void move_spot(const Body& body, int index, const float* now, float* next, float* sample) {
  const Spot spot = body.spots[index];
  const auto motion_at = [&](int offset) {
    return Motion{now[index + offset], now[index + offset + body.cells]};
  };
  const auto tension = [&](int offset) { return motion_at(offset).tension(body.medium); };
  Motion motion;
  if (spot.role != Role::still) {
    const float around = tension(-1) + tension(1) + tension(-body.width) + tension(body.width);
    motion = motion_at(0).after_step(body.medium, spot, around);
  }
  next[index] = motion.displacement;
  next[index + body.cells] = motion.velocity;
  if (index == body.microphone) *sample = motion.velocity;
}
