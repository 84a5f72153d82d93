// What kernels draw on. Any number of threads may draw at once: at each pixel the nearest mark wins.
#pragma once

#include <cmath>
#include <ladder/vector3.hpp>

namespace ladder {

// Looks at `target` without perspective, with z upwards.
struct Camera {
  Vector3 target;
  float reach;       // from the middle of the picture to its edge
  float turn, tilt;  // in radians: round the z axis from looking along y, and down from level
};

// A pixel is its nearness in the upper 24 bits and its ink in the lower 8, so one atomicMax does the depth
// test and the drawing, and the order of the threads does not matter.
struct Canvas {
  static constexpr unsigned background_ink = 0, faint_ink = 1, first_mapped_ink = 2;

  unsigned* pixels;
  int side, pen;  // in pixels
  unsigned inks;
  Vector3 target, right, down, nearer;  // the last three take the camera's reach to 1

#if defined(__CUDACC__) || defined(LADDER_CPU_BACKEND)
  // For a place from 0 to 1 along the film's colour map.
  __device__ unsigned ink(float fraction) const {
    return first_mapped_ink +
           static_cast<unsigned>(roundf(__saturatef(fraction) * (inks - first_mapped_ink - 1)));
  }

  __device__ void point(Vector3 at, unsigned ink) const {
    const Vector3 seen = at - target;
    const float x = (dot(seen, right) + 1) * side / 2, y = (dot(seen, down) + 1) * side / 2;
    if (!(x >= 0 && y >= 0 && x < side - pen + 1 && y < side - pen + 1)) return;
    const auto nearness = static_cast<unsigned>(__saturatef(0.5f + dot(seen, nearer) / 4) * 0xffffff);
    unsigned* corner = pixels + static_cast<int>(y) * side + static_cast<int>(x);
    for (int i = 0; i < pen * pen; ++i) atomicMax(corner + i / pen * side + i % pen, nearness << 8 | ink);
  }

  __device__ void line(Vector3 from, Vector3 to, unsigned ink) const {
    const Vector3 along = to - from;
    const float length = fmaxf(fabsf(dot(along, right)), fabsf(dot(along, down))) * side / 2;
    const int points = 1 + static_cast<int>(fminf(length, 2 * side));
    for (int i = 1; i <= points; ++i) point(from + static_cast<float>(i) / points * along, ink);
  }
#endif
};

}  // namespace ladder
