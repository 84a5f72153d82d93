// c = a b in floats, from where day 18 left off. Each quarter of an H100's SM could start an FMA in every
// cycle, so any other instruction takes the place of one, and so does a cycle in which all its warps wait.
// A T4 or an A100 starts an FMA only every other cycle, which leaves room for other instructions between
// them.
#include "packed.cuh"
#include "problem.hpp"
#include "stream_k.cuh"
#include "wide_loads.cuh"

using ladder::Bands, ladder::Corner, ladder::Matrices, ladder::Tiles;

// This is the earlier rungs' loop, but packing has left it no address to work out and no bound to test.
__global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_packed(Matrices matrices, Packed packed, Bands bands) {
  __shared__ PackedKTiles k_tiles;
  const Corner corner = bands.corner_of(blockIdx.x);
  Copier copier(packed, corner);
  Sums<Large> sums;
  Copier::Fours fours = copier.load_next();
  for (unsigned k_tile = 0; k_tile < packed.k_tiles; ++k_tile) {
    fours.store(k_tiles);
    __syncthreads();
    fours = copier.load_next();
    sums.add(k_tiles);
    __syncthreads();
  }
  sums.store(output_at(matrices, corner));
}

// Double buffering: one pair of k-tiles is filled while the other is multiplied.
__global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_double_buffered(Matrices matrices, Packed packed, Bands bands) {
  const Corner corner = bands.corner_of(blockIdx.x);
  // practice: A block of Large::threads threads in a line computes the tile at `corner`. Declare two
  //   PackedKTiles in shared memory. Have a Copier(packed, corner) fill one while you add the other to a
  //   Sums<Large>, packed.k_tiles times, and store that to output_at(matrices, corner). One barrier for each
  //   k-tile is enough. The next copies must start before the adding, which only a GPU's clock can check.
  //   The parts are in packed.cuh and tile.cuh.
  // budget async_copies: barriers 0.0026, conflicts 0
  __shared__ PackedKTiles k_tiles[2];
  Copier copier(packed, corner);
  Sums<Large> sums;
  copier.start_next(k_tiles[0]);
  for (unsigned k_tile = 0; k_tile < packed.k_tiles; ++k_tile) {
    wait_for_copies();  // This k-tile has arrived, and no thread still reads the other.
    if (k_tile + 1 < packed.k_tiles) copier.start_next(k_tiles[(k_tile + 1) % 2]);
    sums.add(k_tiles[k_tile % 2]);
  }
  sums.store(output_at(matrices, corner));
  // end practice
}

__global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_reading_ahead(Matrices matrices, Packed packed, Bands bands) {
  __shared__ PackedKTiles k_tiles[2];
  const Corner corner = bands.corner_of(blockIdx.x);
  sum_reading_ahead(Copier(packed, corner), packed.k_tiles, k_tiles).store(output_at(matrices, corner));
}

Tiles tiles_of(const Sgemm& product) {
  return {product.matrices.m, product.matrices.n, block_tile, block_tile};
}

template <class Layout>
void through_registers(Sgemm& product, unsigned) {
  const Tiles tiles = tiles_of(product);
  multiply_through_registers<Layout><<<tiles.count, Layout::threads>>>(product.matrices, tiles);
}

template <auto multiply, unsigned band_height = 1>
void after_packing(Sgemm& product, unsigned) {
  pack_operands(product);
  const Bands bands{tiles_of(product), band_height};
  multiply<<<bands.tiles.count, Large::threads>>>(product.matrices, product.packed, bands);
}

constexpr unsigned square_band = 16;  // an H100 holds 264 blocks, which is about 16 x 16

void stream_k(Sgemm& product, unsigned) {
  const Bands bands{tiles_of(product), square_band};
  const StreamKSchedule schedule(bands.tiles.count, product.packed.k_tiles, product.blocks_in_wave);
  pack_operands(product);
  multiply_stream_k<<<schedule.whole_tiles + schedule.stream_k_blocks, Large::threads>>>(
      product.matrices, product.packed, bands, schedule, product.partials);
  if (schedule.split_tiles == 0) return;
  ladder::part("add pieces");
  add_partials<<<schedule.split_tiles * blocks_for_tile, adding_threads>>>(product.matrices, bands, schedule,
                                                                           product.partials);
}

int main(int argc, char** argv) {
  ladder::Exercise<Sgemm> exercise(argc, argv);
  exercise.rung("wide_loads", ladder::blocks_of(Strips::threads), through_registers<Strips>);
  exercise.rung("warp_tiles", ladder::blocks_of(Small::threads), through_registers<Small>);
  exercise.rung("registers_8x16", ladder::blocks_of(Large::threads), through_registers<Large>);
  exercise.rung("packed", ladder::blocks_of(Large::threads), after_packing<multiply_packed>);
  exercise.rung("async_copies", ladder::blocks_of(Large::threads), after_packing<multiply_double_buffered>);
  exercise.rung("read_ahead", ladder::blocks_of(Large::threads), after_packing<multiply_reading_ahead>);
  exercise.rung("bands", ladder::blocks_of(Large::threads),
                after_packing<multiply_reading_ahead, square_band>);
  exercise.rung("stream_k", ladder::blocks_of(Large::threads), stream_k);
  exercise.rung("any_shape", ladder::blocks_of(Large::threads),
                [](Sgemm& product, unsigned) { any_shape(product, stream_k); });
  return exercise.run();
}
