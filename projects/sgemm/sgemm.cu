// c = a b in floats, from where day 18 left off. Each quarter of an H100's multiprocessor could start an FMA
// in every cycle, so any other instruction takes the place of one, and so does a cycle in which all its warps
// wait. A T4 or an A100 starts an FMA only every other cycle, which leaves room for other instructions
// between them.
#include "copies.cuh"
#include "packing.cuh"
#include "problem.hpp"
#include "read_ahead.cuh"
#include "stream_k.cuh"
#include "wide_loads.cuh"

using ladder::Bands, ladder::Corner, ladder::Matrices, ladder::Tiles;

// The loop of the rungs before, with nothing left to work out or to test.
__global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_packed(Matrices matrices, Packed packed, Bands bands) {
  __shared__ PackedSlabs slabs;
  const Corner corner = bands.corner_of(blockIdx.x);
  Copier copier(packed, corner);
  Sums<Large> sums;
  Copier::Fours fours = copier.load_next();
  for (unsigned slab = 0; slab < packed.slabs; ++slab) {
    fours.store(slabs);
    __syncthreads();
    fours = copier.load_next();
    sums.add(slabs);
    __syncthreads();
  }
  sums.store(output_at(matrices, corner));
}

// With two pairs of slabs, one is filled while the other is multiplied.
__global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_double_buffered(Matrices matrices, Packed packed, Bands bands) {
  const Corner corner = bands.corner_of(blockIdx.x);
  // practice: Declare two PackedSlabs in shared memory. Have a Copier(packed, corner) fill one while you add
  //   the other to a Sums<Large>, packed.slabs times, and store that to output_at(matrices, corner). One
  //   barrier for each slab is enough. The next copies must start before the adding, which only a card's
  //   clock can check. The parts are in copies.cuh, sums.cuh and window.cuh.
  // budget async_copies: barriers 0.0026, conflicts 0
  __shared__ PackedSlabs slabs[2];
  Copier copier(packed, corner);
  Sums<Large> sums;
  copier.start_next(slabs[0]);
  for (unsigned slab = 0; slab < packed.slabs; ++slab) {
    wait_for_copies();  // this slab has come, and everyone has done with the other
    if (slab + 1 < packed.slabs) copier.start_next(slabs[(slab + 1) % 2]);
    sums.add(slabs[slab % 2]);
  }
  sums.store(output_at(matrices, corner));
  // end practice
}

__global__ void __launch_bounds__(Large::threads, blocks_each)
    multiply_reading_ahead(Matrices matrices, Packed packed, Bands bands) {
  __shared__ PackedSlabs slabs[2];
  const Corner corner = bands.corner_of(blockIdx.x);
  sum_reading_ahead(Copier(packed, corner), packed.slabs, slabs).store(output_at(matrices, corner));
}

Tiles tiles_of(const Sgemm& product) { return {product.matrices.m, product.matrices.n, side, side}; }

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
  const Deal deal(bands.tiles.count, product.packed.slabs, product.blocks_in_wave);
  pack_operands(product);
  multiply_dealt<<<deal.whole_tiles + deal.sharers, Large::threads>>>(product.matrices, product.packed, bands,
                                                                      deal, product.pieces);
  if (deal.split_tiles == 0) return;
  ladder::part("add pieces");
  add_pieces<<<deal.split_tiles * blocks_for_tile, adding_threads>>>(product.matrices, bands, deal,
                                                                     product.pieces);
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
  return exercise.run();
}
