// Temporal blocking: several fused steps for one trip to memory. projects/life/README.md explains it.
#pragma once

#include <ladder/strips.hpp>

#include "collide.cuh"

// A lane's cell in one row.
struct Contents {
  Populations f;
  uint8_t kind;
};

// One time step of the chain. Populations that move down are held here while two more rows arrive, and those
// that stay in their row while one does.
struct Step {
  Contents level;
  Populations above;

  __device__ Contents push(const Contents& below, float relaxation) {
    Populations arrived;
#pragma unroll
    for (int d = 0; d < directions; ++d) {
      const float in_column = (dy_of(d) > 0 ? above : dy_of(d) == 0 ? level.f : below.f).of[d];
      arrived.of[d] = dx_of(d) > 0   ? ladder::from_left(in_column)
                      : dx_of(d) < 0 ? ladder::from_right(in_column)
                                     : in_column;
    }
    const Contents next{collided(arrived, level.kind, relaxation), level.kind};
    *this = {below, level.f};
    return next;
  }
};

template <int steps>
__global__ void take_fused_steps(const float* __restrict__ now, float* __restrict__ next, Tank tank,
                                 ladder::Strips strips) {
  const ladder::Lane lane = strips.own_lane();
  const auto cell_in = [&](int y) { return static_cast<size_t>(y) * tank.width + lane.column; };
  const auto load = [&](int y) {
    Contents contents{{}, tank.kinds[cell_in(y)]};
#pragma unroll
    for (int d = 0; d < directions; ++d) contents.f.of[d] = now[d * tank.cells + cell_in(y)];
    return contents;
  };
  const auto push = [&](Step& step, int, const Contents& contents) {
    return step.push(contents, tank.relaxation);
  };
  const auto store = [&](int y, const Contents& contents) {
#pragma unroll
    for (int d = 0; d < directions; ++d) next[d * tank.cells + cell_in(y)] = contents.f.of[d];
  };
  ladder::march<Step, steps>(strips, lane, load, push, store);
}
