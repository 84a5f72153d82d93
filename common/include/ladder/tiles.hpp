// Covers a matrix or an image with tiles, one for each block.
#pragma once

#include <cuda_runtime.h>

#include <ladder/blocks.hpp>

namespace ladder {

// The tiles are numbered row by row along the grid's x, because its y holds only 65,535 blocks.
// Those at the right and the bottom may overhang.
struct Tiles {
  Tiles(size_t rows, size_t columns, unsigned height, unsigned width)
      : height(height),
        width(width),
        across(blocks_for(columns, width)),
        count(blocks_for(size_t{across} * blocks_for(rows, height), 1)) {}

  // The first row and the first column of this block's tile.
  __device__ size_t top() const { return size_t{blockIdx.x / across} * height; }
  __device__ size_t left() const { return size_t{blockIdx.x % across} * width; }

  unsigned height, width, across, count;
};

}  // namespace ladder
