// Reynolds's three rules. The rungs differ only in how they find a boid's neighbours.
#pragma once

#include "world.hpp"

// Wraps a position into the cube, or an offset to the shortest way round. The result is within ±half_side,
// apart from a rounding error.
__device__ inline float wrapped(float x) { return x - side * rintf(x * (1 / side)); }
__device__ inline Vector3 wrapped(Vector3 v) { return {wrapped(v.x), wrapped(v.y), wrapped(v.z)}; }

// Sums over the boids in sight. A boid sees itself too: taking it out once is cheaper than testing for it.
struct Neighbours {
  Vector3 pull;  // Cohesion and alignment are means over the same boids, so one sum serves for both.
  Vector3 close_offsets;
  float count = 0;

  // `offset` leads to `other`, whose velocity is loaded only if it is in sight.
  __device__ void consider(Vector3 offset, const Boid& other) {
    const float squared = dot(offset, offset);
    if (squared >= sight * sight) return;
    pull += cohesion * offset;
    pull += alignment * other.velocity;
    ++count;
    if (squared < elbow_room * elbow_room) close_offsets += offset;
  }
};

__device__ inline Boid after_step(Boid boid, const Neighbours& seen) {
  Vector3 velocity = boid.velocity - separation * seen.close_offsets;
  if (const float others = seen.count - 1; others > 0) {
    velocity += 1 / others * (seen.pull - alignment * boid.velocity);
  }
  const float speed = sqrtf(dot(velocity, velocity));
  if (speed > top_speed) velocity = top_speed / speed * velocity;
  return {wrapped(boid.position + time_step * velocity), velocity};
}
