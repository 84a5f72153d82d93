// Electromagnetic waves by finite differences in the time domain (FDTD). A step updates the magnetic field H
// from the electric field E, and then E from H. It reads one copy of the fields and writes another.
#include <ladder/cell.hpp>

#include "temporal_blocking.cuh"
#include "yee.cuh"

using ladder::Cell;

__global__ void step_h(Fields<const float> now, Fields<float> next, Space space, ladder::Tiles tiles) {
  const Cell cell(tiles, space.width, space.height);
  if (!cell.exists()) return;
  const size_t own = cell.at(0, 0);
  const Material material = space.table[space.kinds[own]];
  const float ez = now.ez[own];
  const float hx = next_hx(material, space.dt, now.hx[own], ez, now.ez[cell.at(0, 1)]);
  const float hy = next_hy(material, space.dt, now.hy[own], ez, now.ez[cell.at(1, 0)]);
  next.hx[own] = hx;
  next.hy[own] = hy;
}

// Updating E needs the new H of cells in other blocks. Only the end of a kernel waits for all blocks, so this
// is a second kernel.
__global__ void step_e(Fields<const float> now, Fields<float> next, Space space, float source,
                       ladder::Tiles tiles) {
  const Cell cell(tiles, space.width, space.height);
  if (!cell.exists()) return;
  const size_t own = cell.at(0, 0);
  next.ez[own] = next_ez(space.table[space.kinds[own]], source, now.ez[own], next.hx[cell.at(0, -1)],
                         next.hx[own], next.hy[cell.at(-1, 0)], next.hy[own]);
}

// A thread computes the new H of two neighbours again, instead of waiting for their threads.
__global__ void step_fused(Fields<const float> now, Fields<float> next, Space space, float source,
                           ladder::Tiles tiles) {
  // practice: Do the work of step_h and step_e for one cell, without reading `next`. Each thread has one
  //   cell, and a two-dimensional block covers one of `tiles`. A tile that overhangs the edge has spare
  //   threads.
  // budget fused: requests 24
  const Cell cell(tiles, space.width, space.height);
  if (!cell.exists()) return;
  const size_t own = cell.at(0, 0), above = cell.at(0, -1), left = cell.at(-1, 0);
  const Material material = space.table[space.kinds[own]];
  const float ez = now.ez[own];
  const float hx = next_hx(material, space.dt, now.hx[own], ez, now.ez[cell.at(0, 1)]);
  const float hy = next_hy(material, space.dt, now.hy[own], ez, now.ez[cell.at(1, 0)]);
  const float hx_above = next_hx(space.table[space.kinds[above]], space.dt, now.hx[above], now.ez[above], ez);
  const float hy_left = next_hy(space.table[space.kinds[left]], space.dt, now.hy[left], now.ez[left], ez);
  next.hx[own] = hx;
  next.hy[own] = hy;
  next.ez[own] = next_ez(material, source, ez, hx_above, hx, hy_left, hy);
  // end practice
}

void two_kernels(Waves& waves, unsigned block) {
  const Space space = waves.space;
  const dim3 threads(32, block / 32);
  const ladder::Tiles tiles(space.height, space.width, threads.y, threads.x);
  waves.each_step([&](const float* from, float* to, int step) {
    step_h<<<tiles.count, threads>>>(Fields(from, space), Fields(to, space), space, tiles);
    step_e<<<tiles.count, threads>>>(Fields(from, space), Fields(to, space), space, waves.source_at(step),
                                     tiles);
  });
}

void fused(Waves& waves, unsigned block) {
  const Space space = waves.space;
  const dim3 threads(32, block / 32);
  const ladder::Tiles tiles(space.height, space.width, threads.y, threads.x);
  waves.each_step([&](const float* from, float* to, int step) {
    step_fused<<<tiles.count, threads>>>(Fields(from, space), Fields(to, space), space, waves.source_at(step),
                                         tiles);
  });
}

void in_registers(Waves& waves, unsigned block) {
  if (waves.width % lane_cells != 0)
    return fused(waves, block);  // four floats must start at a multiple of 16 bytes
  constexpr int most_rows = 128;
  const Space space = waves.space;
  const ladder::Strips strips(space.width / lane_cells, space.height, halo_lanes, most_rows);
  waves.each_leap<steps_per_launch>([&](const float* from, float* to, int step, auto count) {
    Sources sources{};
    for (int i = 0; i < count; ++i) sources.at[i] = waves.source_at(step + i);
    take_fused_steps<count()>
        <<<strips.blocks(block), block>>>(Fields(from, space), Fields(to, space), space, sources, strips);
  });
}

int main(int argc, char** argv) {
  ladder::Exercise<Waves> exercise(argc, argv);
  exercise.rung("two_kernels", ladder::whole_warp_blocks, two_kernels);
  exercise.rung("fused", ladder::whole_warp_blocks, fused);
  exercise.rung("in_registers", ladder::whole_warp_blocks.up_to(256).preferring(64), in_registers);
  return exercise.run();
}
