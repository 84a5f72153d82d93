// Sum each tile, scan the sums, and then scan each tile from its own start. The values are read twice, but
// the sums are written only once.
#pragma once

#include "tile.cuh"

__global__ void __launch_bounds__(1024) sum_tiles(const unsigned* values, unsigned* totals, size_t count) {
  const Share share = load_share(values, count, blockIdx.x);
  unsigned sum = 0;
#pragma unroll
  for (const uint4& four : share.rows) sum += four.x + four.y + four.z + four.w;
  const unsigned total = scan_warps(ladder::sum_of_lanes(sum)).total;
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// There are so few totals that one block scans them all, one tile after another.
__global__ void __launch_bounds__(1024) scan_totals(unsigned* totals, unsigned count) {
  unsigned earlier_tiles = 0;
  for (unsigned tile = 0; tile * blockDim.x * values_each < count; ++tile) {
    Share share = load_share(totals, count, tile);
    const Sums own = scan_share(share);
    store_share(share, earlier_tiles + own.before, totals, count, tile);
    earlier_tiles += own.total;
    __syncthreads();  // before the next tile reuses the shared memory
  }
}

__global__ void __launch_bounds__(1024)
    scan_tiles(const unsigned* values, const unsigned* scanned_totals, unsigned* sums, size_t count) {
  Share share = load_share(values, count, blockIdx.x);
  const unsigned earlier_tiles = blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0;
  const Sums own = scan_share(share);
  store_share(share, earlier_tiles + own.before, sums, count, blockIdx.x);
}
