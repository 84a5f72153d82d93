// A thread's cell in a grid whose opposite edges are joined.
#pragma once

#include <ladder/tiles.hpp>

namespace ladder {

struct Cell {
  // The block must have the same shape as its tile: one thread for each cell.
  __device__ Cell(const Tiles& tiles, int width, int height)
      : x(tiles.left() + threadIdx.x), y(tiles.top() + threadIdx.y), width(width), height(height) {}

  __device__ bool exists() const { return x < width && y < height; }

  // Returns the index of the cell dx to the right and dy down. Each offset is -1, 0 or 1.
  __device__ size_t at(int dx, int dy) const {
    return static_cast<size_t>(moved(y, dy, height)) * width + moved(x, dx, width);
  }

  int x, y, width, height;

 private:
  __device__ static int moved(int place, int by, int period) {
    if (by == 0) return place;
    return by < 0 ? (place == 0 ? period : place) - 1 : (place + 1 == period ? 0 : place + 1);
  }
};

}  // namespace ladder
