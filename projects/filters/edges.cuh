// Past an edge of the picture, the pixel on the edge repeats.
#pragma once

#include <ladder/tiles.hpp>

#include "problem.hpp"

using ladder::Tiles;

// Clamps a coordinate to a row or a column of that length.
__device__ inline int inside(int place, int length) { return min(max(place, 0), length - 1); }
