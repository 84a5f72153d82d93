// Temporal blocking: several fused steps for one trip to memory. projects/life/README.md explains it.
#pragma once

#include <ladder/strips.hpp>

#include "yee.cuh"

// Each step makes one more cell of the halo wrong, so the halo's width limits the steps in a launch.
constexpr int lane_cells = 4, halo_lanes = 2, steps_per_launch = halo_lanes * lane_cells;

// A lane's cells in one row.
struct Cells {
  struct alignas(16) Floats {
    float of[lane_cells];
  } ez, hx, hy;
  unsigned kinds;  // a byte each
};

// One time step of the chain. It holds a row until the row below arrives, and keeps the new Hx of the row
// above.
struct Step {
  Cells held;
  Cells::Floats hx_above;

  __device__ Cells push(const Cells& below, const Space& space, float source) {
    Cells next = held;
    Material materials[lane_cells];
    const float ez_beyond = ladder::from_right(held.ez.of[0]);
#pragma unroll
    for (int i = 0; i < lane_cells; ++i) {
      materials[i] = space.table[held.kinds >> 8 * i & 0xff];
      const float ez = held.ez.of[i], ez_right = i + 1 < lane_cells ? held.ez.of[i + 1] : ez_beyond;
      next.hx.of[i] = next_hx(materials[i], space.dt, held.hx.of[i], ez, below.ez.of[i]);
      next.hy.of[i] = next_hy(materials[i], space.dt, held.hy.of[i], ez, ez_right);
    }
    float hy_left = ladder::from_left(next.hy.of[lane_cells - 1]);
#pragma unroll
    for (int i = 0; i < lane_cells; ++i) {
      next.ez.of[i] =
          next_ez(materials[i], source, held.ez.of[i], hx_above.of[i], next.hx.of[i], hy_left, next.hy.of[i]);
      hy_left = next.hy.of[i];
    }
    *this = {below, next.hx};
    return next;
  }
};

struct Sources {
  float at[steps_per_launch];
};

template <int steps>
__global__ void take_fused_steps(Fields<const float> now, Fields<float> next, Space space, Sources sources,
                                 ladder::Strips strips) {
  const ladder::Lane lane = strips.own_lane();
  const auto load = [&](int y) {
    const size_t index = space.index_of(lane_cells * lane.column, y);
    const auto four = [=](const float* plane) {
      return *reinterpret_cast<const Cells::Floats*>(plane + index);
    };
    return Cells{four(now.ez), four(now.hx), four(now.hy),
                 *reinterpret_cast<const unsigned*>(space.kinds + index)};
  };
  const auto push = [&](Step& step, int which, const Cells& cells) {
    return step.push(cells, space, sources.at[which]);
  };
  const auto store = [&](int y, const Cells& cells) {
    const size_t index = space.index_of(lane_cells * lane.column, y);
    *reinterpret_cast<Cells::Floats*>(next.ez + index) = cells.ez;
    *reinterpret_cast<Cells::Floats*>(next.hx + index) = cells.hx;
    *reinterpret_cast<Cells::Floats*>(next.hy + index) = cells.hy;
  };
  ladder::march<Step, steps>(strips, lane, load, push, store);
}
