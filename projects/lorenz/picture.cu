// Draws a path, coloured by its time, or a cloud, coloured by where each point began.
#include "problem.hpp"

namespace {

// Computing a path is serial, but drawing it is not: a thread takes one step's line.
__global__ void draw_steps(ladder::Canvas canvas, const Vector3* path, int shown, int steps) {
  const int step = blockIdx.x * blockDim.x + threadIdx.x;
  if (step < shown)
    canvas.line(path[max(step - 1, 0)], path[step], canvas.ink(static_cast<float>(step) / steps));
}

__global__ void draw_points(ladder::Canvas canvas, const Vector3* starts, const Vector3* points,
                            unsigned count) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const Vector3 point = points[index];
  canvas.point(point, canvas.ink(0.5f + starts[index].y / (2 * cloud_radius)));
  if (index == 0) {  // a cross, since for a long time the whole cloud is one pixel
    canvas.line(point - Vector3{1, 0, 0}, point + Vector3{1, 0, 0}, canvas.ink(1));
    canvas.line(point - Vector3{0, 0, 1}, point + Vector3{0, 0, 1}, canvas.ink(1));
  }
}

}  // namespace

void draw_path(const ladder::Canvas& canvas, const Vector3* path, int shown, int steps) {
  draw_steps<<<ladder::blocks_for(shown, 256), 256>>>(canvas, path, shown, steps);
}

void draw_cloud(const ladder::Canvas& canvas, const Vector3* starts, const Vector3* points, unsigned count) {
  draw_points<<<ladder::blocks_for(count, 256), 256>>>(canvas, starts, points, count);
}
