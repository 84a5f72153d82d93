// Blocks run in waves, and the last wave is seldom full. The stream-K schedule lays the k-tiles of that
// wave's tiles end to end, and splits them evenly among a whole wave of blocks. A second kernel adds up their
// partial sums. It adds them in order, so every run gives the same bits.
//
//   three tiles         |0 0 0 0 0 0 0 0|1 1 1 1 1 1 1 1|2 2 2 2 2 2 2 2|
//   four blocks         |  first    |  second   |  third    |  fourth   |
//   six partial sums    |     0     | 1 |   2   |   3   | 4 |     5     |    numbered by block + tile
#pragma once

#include <algorithm>
#include <ladder/blocks.hpp>

#include "packed.cuh"

// How many tiles are split, and among how many blocks.
struct StreamKSchedule {
  // These are guesses, in k-tiles, at what it costs to start a partial sum, and to store it and add it up.
  static constexpr size_t least_k_tiles = 4, least_saving = 8;

  StreamKSchedule(unsigned tiles, size_t k_tiles, unsigned blocks_in_wave) : k_tiles(k_tiles) {
    const unsigned left_over = tiles % blocks_in_wave;
    k_tiles_each = std::max<size_t>(ladder::blocks_for(left_over * k_tiles, blocks_in_wave), least_k_tiles);
    split_tiles = k_tiles_each + least_saving <= k_tiles ? left_over : 0;
    whole_tiles = tiles - split_tiles;
    stream_k_blocks = ladder::blocks_for(split_tiles * k_tiles, k_tiles_each);
  }

  size_t k_tiles, k_tiles_each;  // of one tile, and for one stream-K block
  unsigned whole_tiles, split_tiles, stream_k_blocks;
};

// The first blocks take a whole tile each, and the rest split the remaining tiles among them.
__global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_stream_k(ladder::Matrices matrices, Packed packed, ladder::Bands bands, StreamKSchedule schedule,
                      PartialSums* partials) {
  __shared__ PackedKTiles k_tiles[2];
  const unsigned tiles_before = min(blockIdx.x, schedule.whole_tiles), rank = blockIdx.x - tiles_before;
  const bool is_stream_k = blockIdx.x >= schedule.whole_tiles;
  const size_t begin = tiles_before * schedule.k_tiles + rank * schedule.k_tiles_each;
  const size_t end = min(begin + (is_stream_k ? schedule.k_tiles_each : schedule.k_tiles),
                         bands.tiles.count * schedule.k_tiles);

  for (unsigned tile = begin / schedule.k_tiles; tile * schedule.k_tiles < end; ++tile) {
    const ladder::Corner corner = bands.corner_of(tile);
    const size_t first_of_tile = tile * schedule.k_tiles;
    const unsigned from = max(begin, first_of_tile) - first_of_tile,
                   to = min(end - first_of_tile, schedule.k_tiles);
    sum_reading_ahead(Copier(packed, corner, from), to - from, k_tiles)
        .store(is_stream_k
                   ? window_on(partials[rank + tile - schedule.whole_tiles].sums, block_tile, block_tile)
                   : output_at(matrices, corner));
  }
}

// A thread has four floats of a split tile.
constexpr unsigned adding_threads = 256, blocks_for_tile = block_tile * block_tile / 4 / adding_threads;

__global__ void add_partials(ladder::Matrices matrices, ladder::Bands bands, StreamKSchedule schedule,
                             const PartialSums* partials) {
  const unsigned tile = blockIdx.x / blocks_for_tile;
  const unsigned place = 4 * (blockIdx.x % blocks_for_tile * adding_threads + threadIdx.x);
  const unsigned first = tile * schedule.k_tiles / schedule.k_tiles_each,
                 last = ((tile + 1) * schedule.k_tiles - 1) / schedule.k_tiles_each;
  float4 sum{};
  for (unsigned rank = first; rank <= last; ++rank) {
    const float4 four = *reinterpret_cast<const float4*>(partials[rank + tile].sums + place);
    sum = {sum.x + four.x, sum.y + four.y, sum.z + four.z, sum.w + four.w};
  }
  store_four(output_at(matrices, bands.corner_of(schedule.whole_tiles + tile)), place / block_tile,
             place % block_tile, sum);
}
