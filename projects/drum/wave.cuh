// One step of the wave equation for one spot, which all the rungs share.
#pragma once

#include "problem.hpp"

// The more the mouth's pressure exceeds the pipe's, the faster the air, but the further the reed shuts.
__device__ inline float flow_through_reed(Medium medium, float pressure) {
  const float drop = medium.breath - pressure;
  return medium.reed_flow * fmaxf(1 - drop, 0) * drop / sqrtf(fabsf(drop) + smooth_drop);
}

// A spot is pulled towards its neighbours. The one at the microphone also gives the sample.
__device__ inline void move_spot(const Body& body, int index, const float* now, float* next, float* sample) {
  const Spot spot = body.spots[index];
  float displacement = 0, velocity = 0;
  if (spot.role != Role::still) {
    const float *u = now + index, *v = u + body.cells;
    const auto tension = [&](int offset) { return u[offset] + body.medium.viscosity * v[offset]; };
    const float around = tension(-1) + tension(1) + tension(-body.width) + tension(body.width);
    velocity = spot.keep * *v + body.medium.courant_squared * (around - spot.neighbours * tension(0));
    if (spot.role == Role::reed) velocity += flow_through_reed(body.medium, *v);
    displacement = *u + velocity;
  }
  next[index] = displacement;
  next[index + body.cells] = velocity;
  if (index == body.microphone) *sample = velocity;
}
