// The D2Q9 lattice: a cell holds nine populations, one at rest and one bound for each neighbour.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

//  0 1 2     Direction 4 is rest, and 8 - d is the opposite of d.
//  3 4 5
//  6 7 8
constexpr int directions = 9;
__host__ __device__ constexpr int dx_of(int direction) { return direction % 3 - 1; }
__host__ __device__ constexpr int dy_of(int direction) { return direction / 3 - 1; }
__host__ __device__ constexpr float weight_of(int direction) {
  return direction == 4 ? 4.0f / 9 : direction % 2 == 1 ? 1.0f / 9 : 1.0f / 36;
}

// A lid is a wall that slides to the right. An inlet is held at a steady flow that way.
enum : uint8_t { water, wall, lid, inlet };
constexpr float drive_speed = 0.1f;  // of a lid or an inlet, in cells per step; sound's is 0.577

struct Populations {
  float of[directions];
};

struct Flow {
  float density, u, v;  // the velocity is to the right, and down
};

__host__ __device__ inline Flow flow_of(const Populations& f) {
  const float right = f.of[2] + f.of[5] + f.of[8], left = f.of[0] + f.of[3] + f.of[6];
  const float down = f.of[6] + f.of[7] + f.of[8], up = f.of[0] + f.of[1] + f.of[2];
  const float density = left + right + f.of[1] + f.of[4] + f.of[7], volume = 1 / density;
  return {density, (right - left) * volume, (down - up) * volume};
}

// The population that a flow has when it is left to settle.
__host__ __device__ inline float equilibrium(Flow flow, int direction) {
  const float along = dx_of(direction) * flow.u + dy_of(direction) * flow.v;
  return weight_of(direction) * flow.density *
         (1 - 1.5f * (flow.u * flow.u + flow.v * flow.v) + along * (3 + 4.5f * along));
}
