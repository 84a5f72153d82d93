// One launch runs many levels. The kernel makes the host's decisions, and a grid barrier separates levels.
#pragma once

#include <cooperative_groups.h>

#include "directions.cuh"

// A barrier across blocks is safe only if they all run at once, which a cooperative launch promises.
__device__ inline void sync_grid() { cooperative_groups::this_grid().sync(); }

__global__ void __launch_bounds__(1024) search_levels(Search search, int first_level, int levels) {
  for (int level = first_level; level < first_level + levels; ++level) {
    // All threads read the same tally, so all take the same path.
    const Tally frontier = begin_level(search, level);
    if (frontier.vertices == 0) return;
    if (suits_bottom_up(search, frontier)) {
      mark_frontier(search, level);
      sync_grid();
      bottom_up(search, level);
    } else {
      top_down(search, level, frontier, fitting_team_bits(frontier));
    }
    sync_grid();
  }
}

inline void launch_search_levels(Search search, int first_level, int levels, unsigned block) {
  int blocks_each = 0;  // the blocks that one SM holds at once, given this kernel's registers
  ladder::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, search_levels, block, 0));
  if (blocks_each == 0) ladder::check(cudaErrorLaunchOutOfResources);
  const unsigned grid = blocks_each * ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  void* arguments[] = {&search, &first_level, &levels};
  ladder::check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(search_levels), grid, block, arguments));
}
