// A scan in one pass, by look-back: each block reads the sums of earlier tiles while their blocks are still
// running.
#pragma once

#include "tile.cuh"

// A status is one word: a sum, and a flag that says what the sum covers. No thread can see one without the
// other, so no fence is needed.
using Status = unsigned long long;
constexpr Status nothing_yet = 0, of_this_tile = 1ull << 32, of_all_so_far = 2ull << 32;

// Without `volatile` the compiler would load the word once, and the load could be served from a stale L1.
__device__ inline Status wait_for(const volatile Status* status) {
  Status seen;
  do {
    seen = *status;
  } while (seen == nothing_yet);
  return seen;
}

// Gives lane 0 the sum of all the tiles before this one. The warp reads 32 statuses at a time, backwards,
// until it finds one that is marked of_all_so_far.
template <unsigned spacing>
__device__ unsigned look_back(const volatile Status* statuses, int tile) {
  const int lane = threadIdx.x % 32;
  unsigned sum = 0, lanes_with_all = 0;
  for (int other = tile - 1 - lane; lanes_with_all == 0; other -= 32) {
    const Status status = other < 0 ? of_all_so_far : wait_for(statuses + other * spacing);
    lanes_with_all = __ballot_sync(ladder::all_lanes, status >= of_all_so_far);
    const bool is_counted_already = (lanes_with_all & ((1u << lane) - 1)) != 0;
    if (!is_counted_already) sum += static_cast<unsigned>(status);
  }
  return ladder::sum_of_lanes(sum);
}

// `statuses` lie `spacing` words apart. They and `tiles_begun` start as zeros.
template <unsigned spacing>
__global__ void __launch_bounds__(1024) scan_in_one_pass(const unsigned* values, unsigned* sums, size_t count,
                                                         volatile Status* statuses, Status* tiles_begun) {
  // Blocks may start in any order. So a block takes its tile's number from a counter, which ensures that the
  // blocks of all earlier tiles have started.
  __shared__ unsigned ticket, earlier_tiles;
  if (threadIdx.x == 0) ticket = atomicAdd(tiles_begun, 1);
  __syncthreads();
  const unsigned tile = ticket;

  Share share = load_share(values, count, tile);
  const Sums own = scan_share(share);
  if (threadIdx.x < 32) {
    volatile Status* status = statuses + tile * spacing;
    if (threadIdx.x == 0) *status = of_this_tile | own.total;  // so that later tiles need not wait
    const unsigned before = look_back<spacing>(statuses, tile);
    if (threadIdx.x == 0) {
      *status = of_all_so_far | (before + own.total);
      earlier_tiles = before;
    }
  }
  __syncthreads();
  store_share(share, earlier_tiles + own.before, sums, count, tile);
}
