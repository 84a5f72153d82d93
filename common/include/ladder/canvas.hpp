// The framebuffer that kernels draw on. Many threads may draw at once: at each pixel the nearest mark wins.
#pragma once

#include <cmath>
#include <ladder/vector3.hpp>

namespace ladder {

// An orthographic camera: it looks at `target` without perspective, with z upwards.
struct Camera {
  Vector3 target;
  float reach;       // from the middle of the image to its left or right edge
  float turn, tilt;  // in radians: round the z axis from looking along y, and down from level
  float aspect = 1;  // a film's height over its width
};

// A pixel holds its nearness in the upper 24 bits and its palette index ("ink") in the lower 8. So one
// atomicMax does both the depth test and the drawing, and the order of the threads does not matter.
struct Canvas {
  static constexpr unsigned background_ink = 0, faint_ink = 1, first_mapped_ink = 2;

  unsigned* pixels;
  int width, height, pen;  // in pixels
  unsigned inks;
  Vector3 target, right, down, nearer;  // The three axes are scaled so that the camera's reach becomes 1.

  // Returns the point in the target's plane that appears at pixel (x, y).
  __host__ __device__ Vector3 place_of(float x, float y) const {
    const float scale = 1 / (dot(right, right) * width);
    return target + scale * (2 * x - width) * right + scale * (2 * y - height) * down;
  }

#ifdef __CUDACC__
  // Returns the palette index for a fraction from 0 to 1 along the colour map.
  __device__ unsigned ink(float fraction) const {
    return first_mapped_ink +
           static_cast<unsigned>(roundf(__saturatef(fraction) * (inks - first_mapped_ink - 1)));
  }

  // Returns the palette index for a value from -1 to 1. Values near 0 get the background.
  __device__ unsigned signed_ink(float value) const {
    return fabsf(value) * inks < 1 ? background_ink : ink(0.5f + value / 2);
  }

  // Draws a grid from above: cell (x, y) lies at (x, -y) and has palette index ink_of(x, y). The calling
  // kernel must have one block for each row of pixels.
  template <class InkOf>
  __device__ void paint(int columns, int rows, InkOf ink_of) const {
    paint_pixels(columns, rows, [&](int x, int y, float, float) { return ink_of(x, y); });
  }

  // Like paint, but ink_of also gets the pixel's position in the image.
  template <class InkOf>
  __device__ void paint_pixels(int columns, int rows, InkOf ink_of) const {
    for (int pixel = threadIdx.x; pixel < width; pixel += blockDim.x) {
      const Vector3 at = place_of(pixel + 0.5f, blockIdx.x + 0.5f);
      if (at.x < 0 || at.y > 0 || at.x >= columns || -at.y >= rows) continue;
      pixels[blockIdx.x * width + pixel] =
          ink_of(static_cast<int>(at.x), static_cast<int>(-at.y), pixel + 0.5f, blockIdx.x + 0.5f);
    }
  }

  __device__ void point(Vector3 at, unsigned ink) const {
    const Vector3 seen = at - target;
    const float x = (dot(seen, right) + 1) * width / 2, y = (dot(seen, down) * width + height) / 2;
    if (!(x >= 0 && y >= 0 && x < width - pen + 1 && y < height - pen + 1)) return;
    const auto nearness = static_cast<unsigned>(__saturatef(0.5f + dot(seen, nearer) / 4) * 0xffffff);
    unsigned* corner = pixels + static_cast<int>(y) * width + static_cast<int>(x);
    for (int i = 0; i < pen * pen; ++i) atomicMax(corner + i / pen * width + i % pen, nearness << 8 | ink);
  }

  __device__ void line(Vector3 from, Vector3 to, unsigned ink) const {
    const Vector3 along = to - from;
    const float length = fmaxf(fabsf(dot(along, right)), fabsf(dot(along, down))) * width / 2;
    const int points = 1 + static_cast<int>(fminf(length, 2 * width));
    for (int i = 1; i <= points; ++i) point(from + static_cast<float>(i) / points * along, ink);
  }
#endif
};

}  // namespace ladder
