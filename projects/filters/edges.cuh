// Past an edge of the image, the pixel on the edge repeats.
#pragma once

#include <ladder/tiles.hpp>

#include "problem.hpp"

using ladder::Tiles;

// Clamps a coordinate to a row or a column of that length.
__device__ inline int inside(int place, int length) { return min(max(place, 0), length - 1); }

// The same for a byte of a row that is `width` pixels long. The byte keeps its colour.
__device__ inline int byte_inside(int byte, int width) {
  const int color = (byte % 3 + 3) % 3;
  return 3 * inside((byte - color) / 3, width) + color;
}
