// A radix sort, from the least significant digit up. A key goes after all keys with a smaller digit, and
// after those with the same digit in earlier tiles. So each pass first makes a table of counts, by tile and
// digit.
#pragma once

#include "tile.cuh"

template <class Place>
__global__ void count_tiles(const int* keys, size_t count, unsigned pass, Place* table) {
  __shared__ Counters counters;
  const Share share = load_share(keys, count, blockIdx.x);
  table[size_t{blockIdx.x} * digits + threadIdx.x] = count_digits(share, pass, counters);
}

// A block does an exclusive scan of one digit's counts, across the tiles. Each thread takes a run of tiles.
template <class Place>
__global__ void scan_table(Place* table, unsigned tiles, unsigned long long* totals) {
  const size_t each = (tiles + blockDim.x - 1) / blockDim.x;
  const size_t begin = threadIdx.x * each, end = min(begin + each, size_t{tiles});
  Place* column = table + blockIdx.x;
  Place sum = 0;
  for (size_t tile = begin; tile < end; ++tile) sum += column[tile * digits];
  sum = sum_before_thread(sum);
  for (size_t tile = begin; tile < end; ++tile) {
    const Place in_tile = column[tile * digits];
    column[tile * digits] = sum;
    sum += in_tile;
  }
  if (threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = sum;
}

template <class Place>
__global__ void __launch_bounds__(digits, 3)
    scatter_tiles(const int* keys, int* out, size_t count, unsigned pass, const Place* table,
                  const unsigned long long* totals) {
  __shared__ Counters counters;
  extern __shared__ unsigned arranged[];
  const Share share = load_share(keys, count, blockIdx.x);
  const unsigned in_tile = count_digits(share, pass, counters);
  const unsigned start_in_tile = arrange(share, pass, counters, in_tile, arranged);
  const Place start =
      sum_before_thread<Place>(totals[threadIdx.x]) + table[size_t{blockIdx.x} * digits + threadIdx.x];
  write_tile(arranged, keys_in(blockIdx.x, count), pass, start - start_in_tile, out);
}

// The keys go back and forth between two arrays, and the last pass ends in `sorted`.
inline int* output_of(const Sort& sort, unsigned pass) { return pass % 2 == 0 ? sort.spare : sort.sorted; }
inline const int* input_of(const Sort& sort, unsigned pass) {
  return pass == 0 ? sort.keys : output_of(sort, pass - 1);
}

template <class Place>
void radix_sort(Sort& sort) {
  const unsigned tiles = ladder::blocks_for(sort.count, tile_keys);
  auto* table = static_cast<Place*>(sort.table);
  ladder::ask_for_shared(scatter_tiles<Place>, tile_bytes);
  for (unsigned pass = 0; pass < passes; ++pass) {
    const int* keys = input_of(sort, pass);
    unsigned long long* totals = sort.ledger->totals[pass];
    ladder::part("count");
    count_tiles<<<tiles, digits>>>(keys, sort.count, pass, table);
    ladder::part("scan");
    scan_table<<<digits, digits>>>(table, tiles, totals);
    ladder::part("scatter");
    scatter_tiles<<<tiles, digits, tile_bytes>>>(keys, output_of(sort, pass), sort.count, pass, table,
                                                 totals);
  }
}
