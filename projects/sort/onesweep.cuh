// The radix sort again, with one kernel for each pass. The tiles fill in the table as they go, by the scan
// project's look-back, so a pass reads the keys only once.
#pragma once

#include "look_back.cuh"
#include "radix.cuh"

constexpr unsigned counting_threads = 512, copies = 32 / passes;

// Moving keys does not change their digits, so one reading of the keys counts for all four passes. As in the
// histogram project, a digit has a row of 32 counters, one in each bank: here, eight for each pass. The lanes
// take the passes in different orders, so a warp has no bank conflicts.
__global__ void count_all_passes(const int* keys, size_t count, Ledger* ledger) {
  __shared__ unsigned counters[digits][32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned digit = threadIdx.x / 32; digit < digits; digit += blockDim.x / 32) counters[digit][lane] = 0;
  __syncthreads();

  const auto tally = [&](int key) {
#pragma unroll
    for (unsigned turn = 0; turn < passes; ++turn) {
      const unsigned column = (lane + turn * copies) % 32;
      atomicAdd(&counters[digit_of(flipped(key), column / copies)][column], 1);
    }
  };
  const size_t start = size_t{blockIdx.x} * blockDim.x + threadIdx.x, stride = size_t{gridDim.x} * blockDim.x;
  for (size_t index = start; index < count / 4; index += stride) {
    const int4 four = reinterpret_cast<const int4*>(keys)[index];
    tally(four.x);
    tally(four.y);
    tally(four.z);
    tally(four.w);
  }
  if (const size_t leftover = count / 4 * 4 + start; leftover < count) tally(keys[leftover]);
  __syncthreads();

  for (unsigned digit = threadIdx.x / 32; digit < digits; digit += blockDim.x / 32) {
    const unsigned sum = ladder::sum_of_lanes<copies>(counters[digit][lane]);
    if (lane % copies == 0) atomicAdd(&ledger->totals[lane / copies][digit], sum);
  }
}

template <class Place>
__global__ void __launch_bounds__(digits, 3)
    sweep(const int* keys, int* out, size_t count, unsigned pass, volatile Place* table, Ledger* ledger) {
  __shared__ Counters counters;
  extern __shared__ unsigned arranged[];
  __shared__ unsigned ticket;  // tiles are taken in order, so every earlier tile's block has started
  if (threadIdx.x == 0) ticket = atomicAdd(&ledger->tiles_begun[pass], 1);
  __syncthreads();
  const unsigned tile = ticket;

  const Share share = load_share(keys, count, tile);
  const unsigned in_tile = count_digits(share, pass, counters);
  volatile Place* entry = table + size_t{tile} * digits + threadIdx.x;
  if (tile > 0) *entry = Entry<Place>::of_this_tile | in_tile;

  // Arranging is the slow part. Doing it before the look-back gives the earlier tiles time to count.
  const unsigned start_in_tile = arrange(share, pass, counters, in_tile, arranged);

  const Place start =
      tile > 0 ? look_back(entry) : sum_before_thread<Place>(ledger->totals[pass][threadIdx.x]);
  *entry = Entry<Place>::of_all_so_far | (start + in_tile);
  write_tile(arranged, keys_in(tile, count), pass, start - start_in_tile, out);
}

template <class Place>
void onesweep(Sort& sort) {
  const unsigned tiles = ladder::blocks_for(sort.count, tile_keys);
  const unsigned counting_grid = std::min(tiles, ladder::blocks_to_fill_device(counting_threads));
  ladder::part("count");
  cudaMemsetAsync(sort.ledger, 0, sizeof(Ledger));
  count_all_passes<<<counting_grid, counting_threads>>>(sort.keys, sort.count, sort.ledger);
  ladder::part("scatter");
  auto* table = static_cast<Place*>(sort.table);
  ladder::ask_for_shared(sweep<Place>, tile_bytes);
  for (unsigned pass = 0; pass < passes; ++pass) {
    cudaMemsetAsync(table, 0, size_t{tiles} * digits * sizeof(Place));
    sweep<<<tiles, digits, tile_bytes>>>(input_of(sort, pass), output_of(sort, pass), sort.count, pass, table,
                                         sort.ledger);
  }
}
