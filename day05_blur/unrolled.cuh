// The fused blur again, for a small radius that the compiler knows. Every index is then a constant, so a row
// of sums can stay in registers. Lanes pass them to each other by shuffles (day 13), and no barrier is left.
#pragma once

#include <cuda_pipeline.h>

#include <ladder/warp.hpp>

#include "fused.cuh"

// Up to this radius a whole box's sum fits in 16 bits, so sums stay two to a register until they are divided.
constexpr int largest_unrolled_radius = 7;
constexpr int rows_ahead = 6;  // A thread has this many loads under way while it works on a row.

// A band must first add up 2 * radius rows above it, so a larger radius is given taller bands.
__host__ __device__ constexpr int band_height_at(int radius) { return 8 * (radius > 0 ? radius : 1); }

// A block is one warp, which has a strip of the image. The lanes at its ends only supply their neighbours
// with sums.
__host__ __device__ constexpr int strip_bytes_at(int radius) { return run * (32 - 2 * halo_threads(radius)); }

// A thread's column sums, with as many of its neighbours' on each side as its boxes reach.
template <int radius>
class RowOfSums {
 public:
  __device__ explicit RowOfSums(const ColumnSums& own) {
#pragma unroll
    for (int pair = -halo_pairs; pair < run / 2 + halo_pairs; ++pair) {
      const int lanes_away = pair >> 3;  // A lane has eight pairs, and the shift rounds down.
      const unsigned sums = own.pairs[pair & 7];
      pairs_[halo_pairs + pair] =
          lanes_away == 0 ? sums : __shfl_sync(ladder::all_lanes, sums, threadIdx.x + lanes_away);
    }
  }

  // Computes the sums of 16 boxes, two at a time. Six bytes further on, a pair has the same two colours, and
  // its boxes have moved by two pixels. That takes four terms, so a narrow box is quicker to add up afresh.
  __device__ void add_up_boxes(unsigned (&sums)[run]) const {
    constexpr int reach = 3 * radius;
    unsigned boxes[run / 2] = {};
#pragma unroll
    for (int i = 0; i < run / 2; ++i) {
      const int byte = 2 * i;
      if (i < 3 || radius < 3) {
#pragma unroll
        for (int away = -reach; away <= reach; away += 3) boxes[i] += pair_at(byte + away);
      } else {
        boxes[i] = boxes[i - 3] + pair_at(byte + reach) + pair_at(byte + reach - 3) -
                   pair_at(byte - reach - 3) - pair_at(byte - reach - 6);
      }
      sums[byte] = boxes[i] & 0xffff;
      sums[byte + 1] = boxes[i] >> 16;
    }
  }

 private:
  static constexpr int halo_pairs = (3 * radius + 1) / 2;

  // Returns the sums of this byte's column and the next. From an odd byte, they are halves of two registers.
  __device__ unsigned pair_at(int byte) const {
    const int index = halo_pairs + (byte >> 1);
    return byte % 2 == 0 ? pairs_[index] : __byte_perm(pairs_[index], pairs_[index + 1], 0x5432);
  }

  unsigned pairs_[run / 2 + 2 * halo_pairs];
};

template <int radius>
__global__ void blur_unrolled(Pictures p, Tiles tiles) {
  const int lane = threadIdx.x, halo = halo_threads(radius);
  const int first = tiles.left() + run * (lane - halo);
  const int top = tiles.top(), rows_read = min(band_height_at(radius), p.height - top) + 2 * radius;
  const bool is_in_row = first >= 0 && first < 3 * p.width;
  const bool writes = is_in_row && lane >= halo && lane + halo < 32;

  // A row's bytes wait in a circular buffer from when they arrive until they leave the box, so they are read
  // from global memory once. The copy is *asynchronous*: the thread goes on, and waits for it later.
  constexpr unsigned buffered_rows = 2 * radius + 1 + rows_ahead;
  __shared__ uint4 buffer[buffered_rows][32];
  const auto bytes_of = [&](unsigned row) -> uint4& { return buffer[row % buffered_rows][lane]; };
  const auto start_copy = [&](int row) {
    const int y = top - radius + row;
    if (is_in_row && y >= 0 && y < p.height && row < rows_read) {
      __pipeline_memcpy_async(&bytes_of(row), p.in + y * p.pitch + first, sizeof(uint4));
    } else {
      bytes_of(row) = {};
    }
    __pipeline_commit();
  };
  for (int row = 0; row < 2 * radius + rows_ahead; ++row) start_copy(row);

  const Divider divider(first, radius, p.width);
  ColumnSums columns{};
  __pipeline_wait_prior(rows_ahead);
  for (int row = 0; row < 2 * radius; ++row) columns.add(bytes_of(row), +1);

  for (int row = 2 * radius, y = top; row < rows_read; ++row, ++y) {
    start_copy(row + rows_ahead);
    __pipeline_wait_prior(rows_ahead);
    columns.add(bytes_of(row), +1);
    unsigned sums[run];
    RowOfSums<radius>(columns).add_up_boxes(sums);
    const uint4 means = divider.means_of(sums, Span(y, radius, p.height).count());
    if (writes) *reinterpret_cast<uint4*>(p.out + y * p.pitch + first) = means;
    columns.add(bytes_of(row - 2 * radius), -1);
  }
}

// Counts up to the blur's radius, which compiles the kernel once for each radius on the way.
template <int radius = 0>
void launch_unrolled(const Pictures& p) {
  if constexpr (radius > largest_unrolled_radius) {
    throw ladder::Skip("its radius is at most " + std::to_string(largest_unrolled_radius));
  } else if (radius < p.radius) {
    launch_unrolled<radius + 1>(p);
  } else {
    const Tiles tiles(p.height, 3 * p.width, band_height_at(radius), strip_bytes_at(radius));
    blur_unrolled<radius><<<tiles.count, 32>>>(p, tiles);
  }
}
