// A short array needs no look-back. If every tile has an SM to itself, all the blocks run at once, and can
// wait for each other at day 17's barrier. There is then nothing to set to zero first, which saves a launch.
#pragma once

#include <ladder/whole_grid.hpp>

#include "tile.cuh"

__global__ void __launch_bounds__(1024)
    scan_in_one_wave(const unsigned* values, unsigned* sums, size_t count, unsigned* totals) {
  Share share = load_share(values, count, blockIdx.x);
  const Sums own = scan_share(share);
  if (threadIdx.x == 0) totals[blockIdx.x] = own.total;
  ladder::sync_grid();
  unsigned earlier = 0;  // Every warp adds up the same few totals, which spares another barrier.
  for (unsigned tile = threadIdx.x % 32; tile < blockIdx.x; tile += 32) earlier += totals[tile];
  store_share(share, scan_lanes(earlier).total + own.before, sums, count, blockIdx.x);
}
