// Reading, adding and writing pixels, for all of day 5's kernels.
#pragma once

#include <cstdint>
#include <ladder/errors.hpp>
#include <ladder/tiles.hpp>

using ladder::Tiles;

// The images have three bytes a pixel, whatever the file held. Each input row is padded with zeros to a
// multiple of 16 bytes, so that every row is aligned. A kernel may leave anything in the output's padding.
struct Pictures {
  const uint8_t* in;
  uint8_t* out;
  int width, height, radius;
  size_t pitch;  // bytes from one row to the next
};

struct Sum {
  unsigned red, green, blue;

  __device__ Sum operator+(Sum other) const {
    return {red + other.red, green + other.green, blue + other.blue};
  }
  __device__ Sum operator-(Sum other) const {
    return {red - other.red, green - other.green, blue - other.blue};
  }
};

// The part of a window, along one axis, that lies inside the image.
struct Span {
  __device__ Span(int centre, int radius, int length)
      : first(max(centre - radius, 0)), last(min(centre + radius, length - 1)) {}
  __device__ int count() const { return last - first + 1; }

  int first, last;
};

__device__ inline Sum read_pixel(const Pictures& p, int x, int y) {
  const uint8_t* pixel = p.in + y * p.pitch + 3 * x;
  return {pixel[0], pixel[1], pixel[2]};
}

// Divides a window's sum by the pixels in it, to the nearest level.
__device__ inline void write_mean(const Pictures& p, int x, int y, Sum sum) {
  const unsigned count = Span(x, p.radius, p.width).count() * Span(y, p.radius, p.height).count();
  uint8_t* pixel = p.out + y * p.pitch + 3 * x;
  pixel[0] = (sum.red + count / 2) / count;
  pixel[1] = (sum.green + count / 2) / count;
  pixel[2] = (sum.blue + count / 2) / count;
}
