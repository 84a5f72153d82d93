// Draws each boid as a streak, coloured by its heading, inside the edges of the cube.
#include <math_constants.h>

#include "problem.hpp"

namespace {

__global__ void draw_edges(ladder::Canvas canvas) {
  const float a = threadIdx.x % 2 ? half_side : -half_side, b = threadIdx.x / 2 ? half_side : -half_side;
  canvas.line({-half_side, a, b}, {half_side, a, b}, ladder::Canvas::faint_ink);
  canvas.line({a, -half_side, b}, {a, half_side, b}, ladder::Canvas::faint_ink);
  canvas.line({a, b, -half_side}, {a, b, half_side}, ladder::Canvas::faint_ink);
}

__global__ void draw_boids(ladder::Canvas canvas, const Boid* boids, unsigned count) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const Boid boid = boids[index];
  const float heading = atan2f(dot(boid.velocity, canvas.down), dot(boid.velocity, canvas.right));
  canvas.line(boid.position - boid.velocity, boid.position, canvas.ink(0.5f + heading / (2 * CUDART_PI_F)));
}

}  // namespace

void draw_flock(const ladder::Canvas& canvas, const Boid* boids, unsigned count) {
  draw_edges<<<1, 4>>>(canvas);
  draw_boids<<<ladder::blocks_for(count, 256), 256>>>(canvas, boids, count);
}
