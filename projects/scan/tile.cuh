// A block scans a tile that stays in its registers. Each warp has one stretch of it, which it loads as rows
// of 128 values: four to a lane.
#pragma once

#include <ladder/warp.hpp>

constexpr unsigned rows_each = 8, values_each = 4 * rows_each;

// One thread's part of a tile.
struct Share {
  uint4 rows[rows_each];
};

__device__ inline size_t place_of(unsigned tile, unsigned row) {
  const unsigned lane = threadIdx.x % 32, first_lane = threadIdx.x - lane;
  return (size_t{tile} * blockDim.x + first_lane) * values_each + row * 128 + lane * 4;
}

// Only the last tile can be short. Whole tiles skip the bounds checks, so all their loads are in flight at
// once.
__device__ inline bool is_whole(unsigned tile, size_t count) {
  return (size_t{tile} + 1) * blockDim.x * values_each <= count;
}

__device__ inline Share load_share(const unsigned* values, size_t count, unsigned tile) {
  Share share;
  if (is_whole(tile, count)) {
#pragma unroll
    for (unsigned row = 0; row < rows_each; ++row)
      share.rows[row] = *reinterpret_cast<const uint4*>(values + place_of(tile, row));
    return share;
  }
  const auto value_at = [=](size_t place) { return place < count ? values[place] : 0; };
#pragma unroll
  for (unsigned row = 0; row < rows_each; ++row) {
    const size_t place = place_of(tile, row);
    share.rows[row] = {value_at(place), value_at(place + 1), value_at(place + 2), value_at(place + 3)};
  }
  return share;
}

__device__ inline uint4 plus(uint4 four, unsigned each) {
  return {four.x + each, four.y + each, four.z + each, four.w + each};
}

// Stores the share, with `before` added to every value.
__device__ inline void store_share(const Share& share, unsigned before, unsigned* sums, size_t count,
                                   unsigned tile) {
#pragma unroll
  for (unsigned row = 0; row < rows_each; ++row) {
    const size_t place = place_of(tile, row);
    const uint4 four = plus(share.rows[row], before);
    if (is_whole(tile, count)) {
      *reinterpret_cast<uint4*>(sums + place) = four;
    } else {
      if (place < count) sums[place] = four.x;
      if (place + 1 < count) sums[place + 1] = four.y;
      if (place + 2 < count) sums[place + 2] = four.z;
      if (place + 3 < count) sums[place + 3] = four.w;
    }
  }
}

// What a scan gives one lane or one warp: the sum of those before it, and the sum of all.
struct Sums {
  unsigned before, total;
};

// Hillis and Steele's scan, across the lanes of a warp. A shuffle reads and then writes, so it needs no
// barrier.
__device__ inline Sums scan_lanes(unsigned value) {
  unsigned sum = value;
#pragma unroll
  for (unsigned stride = 1; stride < 32; stride *= 2) {
    const unsigned earlier = __shfl_up_sync(ladder::all_lanes, sum, stride);
    if (threadIdx.x % 32 >= stride) sum += earlier;
  }
  return {sum - value, __shfl_sync(ladder::all_lanes, sum, 31)};
}

// Every warp scans the same few totals for itself, which spares a second barrier.
__device__ inline Sums scan_warps(unsigned total_of_warp) {
  __shared__ unsigned totals[32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (lane == 0) totals[warp] = total_of_warp;
  __syncthreads();
  const Sums sums = scan_lanes(lane < blockDim.x / 32 ? totals[lane] : 0);
  return {__shfl_sync(ladder::all_lanes, sums.before, warp), sums.total};
}

// Turns the share into running sums from the start of the warp's stretch. Returns the sum of the tile's
// values before that stretch, and the tile's total. The whole block must call it.
__device__ inline Sums scan_share(Share& share) {
  unsigned earlier_rows = 0;
#pragma unroll
  for (uint4& four : share.rows) {
    four.y += four.x;
    four.z += four.y;
    four.w += four.z;
    const Sums row = scan_lanes(four.w);
    four = plus(four, earlier_rows + row.before);
    earlier_rows += row.total;
  }
  return scan_warps(earlier_rows);
}
