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
#include <ladder/tensor/launch.cuh>

#include "packed.cuh"

// How many tiles are split, and among how many blocks.
struct StreamKSchedule {
  // The last two are guesses, in k-tiles, at what it costs to start a partial sum, and to store it and add it
  // up.
  StreamKSchedule(unsigned tiles, size_t k_tiles, unsigned blocks_in_wave, size_t least_k_tiles = 4,
                  size_t least_saving = 8)
      : k_tiles(k_tiles) {
    const unsigned left_over = tiles % blocks_in_wave;
    k_tiles_each = std::max<size_t>(ladder::blocks_for(left_over * k_tiles, blocks_in_wave), least_k_tiles);
    split_tiles = k_tiles_each + least_saving <= k_tiles ? left_over : 0;
    whole_tiles = tiles - split_tiles;
    stream_k_blocks = ladder::blocks_for(split_tiles * k_tiles, k_tiles_each);
  }

  // Plain *split-K* cuts each tile of the last wave into at most `splits` pieces. It pretends that a tile has
  // a whole number of pieces' k-tiles, so that no block goes on into the next tile.
  static StreamKSchedule split_k(unsigned tiles, size_t k_tiles, unsigned blocks_in_wave, unsigned splits) {
    const size_t each = ladder::blocks_for(k_tiles, splits);
    return {tiles, each * ladder::blocks_for(k_tiles, each), blocks_in_wave, each, 1};
  }

  // Calls `multiply(tile, first k-tile, count of k-tiles, slot)` for each piece of the calling block's work.
  // The slot numbers the piece's partial sums, and is -1 for a whole tile.
  template <class Multiply>
  __device__ void for_each_piece(Multiply multiply) const {
    const bool is_stream_k = blockIdx.x >= whole_tiles;
    const unsigned rank = blockIdx.x - whole_tiles;
    unsigned tile = blockIdx.x, first = 0, left = k_tiles;
    if (is_stream_k) {
      tile = whole_tiles + rank * k_tiles_each / k_tiles;
      first = rank * k_tiles_each % k_tiles;
      left = k_tiles_each;
    }
    for (; left > 0 && tile < whole_tiles + split_tiles; ++tile, first = 0) {
      const unsigned count = min(left, static_cast<unsigned>(k_tiles) - first);
      left -= count;
      multiply(tile, first, count, is_stream_k ? static_cast<int>(rank + tile - whole_tiles) : -1);
    }
  }

  size_t k_tiles, k_tiles_each;  // of one tile, and for one stream-K block
  unsigned whole_tiles, split_tiles, stream_k_blocks;
};

// The first blocks take a whole tile each, and the rest split the remaining tiles among them.
static __global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_stream_k(ladder::Matrices matrices, Packed packed, ladder::Bands bands, StreamKSchedule schedule,
                      PartialSums* partials) {
  __shared__ PackedKTiles k_tiles[2];
  schedule.for_each_piece([&](unsigned tile, unsigned first, unsigned count, int slot) {
    const ladder::Corner corner = bands.corner_of(tile);
    sum_reading_ahead(Copier(packed, corner, first), count, k_tiles)
        .store(slot >= 0 ? window_on(partials[slot].sums, block_tile, block_tile)
                         : output_at(matrices, corner));
  });
}

// A thread has four floats of a split tile.
constexpr unsigned adding_threads = 128, blocks_for_tile = block_tile * block_tile / 4 / adding_threads;

static __global__ void add_partials(ladder::Matrices matrices, ladder::Bands bands, StreamKSchedule schedule,
                                    const PartialSums* partials) {
  const unsigned width = bands.tiles.width, floats = bands.tiles.height * width;  // of a tile
  const unsigned index = 4 * (blockIdx.x * adding_threads + threadIdx.x), tile = index / floats,
                 place = index % floats;
  const unsigned first = tile * schedule.k_tiles / schedule.k_tiles_each,
                 last = ((tile + 1) * schedule.k_tiles - 1) / schedule.k_tiles_each;
  const Output out = output_at(matrices, bands.corner_of(schedule.whole_tiles + tile));
  ladder::tensor::wait_for_earlier_kernel();

  // A batch's loads all start before the first is added, so a tile in many pieces waits only a few times.
  constexpr unsigned batch = 8;
  float4 sum{};
  for (unsigned rank = first; rank <= last; rank += batch) {
    float4 fours[batch] = {};
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      if (rank + i <= last)
        fours[i] = reinterpret_cast<const float4*>(partials)[((rank + i + tile) * floats + place) / 4];
    }
    for (const float4& four : fours) sum = {sum.x + four.x, sum.y + four.y, sum.z + four.z, sum.w + four.w};
  }
  store_four(out, place / width, place % width, sum);
}
