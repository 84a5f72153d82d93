// The order in which blocks take the tiles of a matrix product. Blocks that run together share a and b
// through L2, and they read the least data if their tiles form a square.
//
//   bands of 1:   0  1  2  3  4  5       bands of 3:   0  3  6  9 12 15
//                 6  7  8  9 10 11                     1  4  7 10 13 16
//                12 13 14 15 16 17                     2  5  8 11 14 17
#pragma once

#include <ladder/tiles.hpp>

namespace ladder {

// Where a tile starts.
struct Corner {
  size_t top, left;
};

struct Bands {
  Tiles tiles;
  unsigned height;  // in tiles; the last band may have fewer

  __device__ Corner corner_of(unsigned tile) const {
    const unsigned first_row = tile / tiles.across / height * height,
                   within = tile - first_row * tiles.across;
    const unsigned rows = min(height, tiles.count / tiles.across - first_row);
    return {size_t{first_row + within % rows} * tiles.height, size_t{within / rows} * tiles.width};
  }
};

}  // namespace ladder
