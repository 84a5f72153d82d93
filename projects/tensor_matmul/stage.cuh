// The unit in which the rungs from `swizzled` on fetch their operands.
#pragma once

#include <ladder/tensor/layouts.cuh>

#include "problem.hpp"

// A *stage* holds one k-tile of each operand: what a block tile needs for 64 steps along k. Until the last
// rung, a tile has 128 rows, and neither operand is stored transposed.
template <int tile_width, int tile_height = 128, bool transposed_a = false, bool transposed_b = false>
struct Stage {
  static constexpr int height = tile_height, width = tile_width, tile_k = swizzle_width;
  // An operand is *k-major* if its rows in memory run along k.
  static constexpr bool a_is_k_major = !transposed_a, b_is_k_major = transposed_b;

  SwizzledTile<height> a;
  SwizzledTile<tile_k> b[width / swizzle_width];
};
