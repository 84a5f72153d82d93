// Shares a grid out among warps for temporal blocking, which projects/life/README.md explains.
#pragma once

#include <algorithm>
#include <ladder/blocks.hpp>
#include <ladder/device.hpp>
#include <ladder/warp.hpp>

namespace ladder {

__host__ __device__ inline int wrapped(int place, int period) { return (place % period + period) % period; }

// A lane's part of a strip: one column, whose element may be several cells.
struct Lane {
  int column, top, rows;  // no rows if its warp has no strip
  bool is_halo;           // A halo lane only supplies its neighbours, and stores nothing.
};

// A strip is 32 columns wide. It overlaps those beside it, since `halo` lanes on each side end up wrong.
struct Strips {
  Strips(int columns, int rows, int halo, int most_rows)
      : columns(columns), rows(rows), halo(halo), across(blocks_for(columns, 32 - 2 * halo)) {
    // Long strips spend less on their halo, but a small grid would have too few of them to fill a GPU.
    constexpr size_t enough_strips = on_gpu ? 2048 : 1, least_rows = 8;
    rows_each = std::min<size_t>(std::max(size_t{across} * rows / enough_strips, least_rows), most_rows);
  }

  unsigned blocks(unsigned block) const {
    return blocks_for(size_t{across} * blocks_for(rows, rows_each), block / 32);
  }

  __device__ Lane own_lane() const {
    const unsigned strip = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
    const int lane = threadIdx.x % 32, top = strip / across * rows_each;
    const int column = static_cast<int>(strip % across) * (32 - 2 * halo) + lane - halo;
    return {wrapped(column, columns), top, max(0, min(rows_each, rows - top)),
            lane < halo || lane >= 32 - halo || column >= columns};
  }

  int columns, rows, halo, rows_each;
  unsigned across;
};

// The whole warp must call these. An outermost lane gets its own value.
template <class T>
__device__ T from_left(T value) {
  return __shfl_up_sync(all_lanes, value, 1);
}
template <class T>
__device__ T from_right(T value) {
  return __shfl_down_sync(all_lanes, value, 1);
}

// Temporal blocking as in Life, for other projects: rows flow through `steps` stages, one for each time step.
// load(row) feeds the first stage, and store(row, element) gets the last stage's output.
// push(stage, index, element) takes a row, and returns the row above it, one time step later.
template <class Stage, int steps, class Load, class Push, class Store>
__device__ void march(const Strips& strips, Lane lane, Load load, Push push, Store store) {
  if (lane.rows == 0) return;
  Stage stages[steps] = {};
  int row = wrapped(lane.top - steps, strips.rows);
  auto ahead = load(row);
#pragma unroll 1  // with a second copy of the loop, fdtd's stages would not fit in registers
  for (int leaving = -2 * steps; leaving < lane.rows; ++leaving) {
    auto element = ahead;
    row = row + 1 == strips.rows ? 0 : row + 1;
    ahead = load(row);
#pragma unroll
    for (int step = 0; step < steps; ++step) element = push(stages[step], step, element);
    if (leaving >= 0 && !lane.is_halo) store(lane.top + leaving, element);
  }
}

}  // namespace ladder
