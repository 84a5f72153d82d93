// Temporal blocking: one launch runs several steps, as in the Life project. Here a block holds its whole tile
// at once, because the drum is too small to give each warp a long strip.
#pragma once

#include <ladder/tiles.hpp>

#include "wave.cuh"

// Each thread has one spot of the tile. The spots on the rim lack neighbours, so their results are wrong, and
// the error spreads inwards by one spot at each step. Only the middle of the tile is stored.
constexpr int tile_side = 32, halo = 8, kept_side = tile_side - 2 * halo;

template <int steps>
__global__ void __launch_bounds__(tile_side* tile_side)
    take_fused_steps(Body body, const float* now, float* next, float* samples, ladder::Tiles tiles) {
  __shared__ float tensions[2][tile_side * tile_side];  // double-buffered: one barrier for each step
  const int column = threadIdx.x, row = threadIdx.y, own = row * tile_side + column;
  const int from_rim = min(min(column, row), tile_side - 1 - max(column, row));
  const int x = static_cast<int>(tiles.left()) + column - halo,
            y = static_cast<int>(tiles.top()) + row - halo;
  const int index = y * body.width + x;
  const bool exists = x >= 0 && x < body.width && y >= 0 && y * body.width < body.cells;
  const bool is_kept = exists && from_rim >= halo;

  const Spot spot = exists ? body.spots[index] : Spot();
  Motion motion = exists ? Motion{now[index], now[index + body.cells]} : Motion();
#pragma unroll
  for (int step = 0; step < steps; ++step) {
    float* tension = tensions[step % 2] + own;
    *tension = motion.tension(body.medium);
    __syncthreads();
    if (from_rim > step && spot.role != Role::still) {
      const float around = tension[-1] + tension[1] + tension[-tile_side] + tension[tile_side];
      motion = motion.after_step(body.medium, spot, around);
    }
    if (is_kept && index == body.microphone) samples[step] = motion.velocity;
  }
  if (!is_kept) return;
  next[index] = motion.displacement;
  next[index + body.cells] = motion.velocity;
}
