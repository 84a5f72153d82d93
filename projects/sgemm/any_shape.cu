// The last rung does what a library does: it has several kernels, and estimates which will be done first.
// They are slow to compile, so they have a file of their own.
#include <climits>
#include <ladder/device.hpp>
#include <optional>

#include "sliced.cuh"

namespace {

// ---- The estimate ----

// These were fitted to times on Hopper. On another GPU the choice may not be the best.
constexpr double fmas_per_us = 205'000;  // for one SM
constexpr double steps_to_start_and_store = 40;
constexpr double slowdown_of_lone_block = 1.08;  // It has no other to cover its waits.
constexpr double us_to_add_partials = 4.5, us_to_launch_packing = 5;
constexpr double partials_per_us = 1e6, packed_per_us = 0.47e6;  // floats

// A product takes as long as its busiest SM, which runs two blocks at a time.
double microseconds_for(const ladder::Tiles& tiles, unsigned steps_in_k_tile, const StreamKSchedule& schedule,
                        unsigned sms) {
  const auto steps = [&](unsigned blocks, size_t k_tiles, int pieces) {
    const unsigned for_busiest =
        blocks <= sms ? blocks > 0 : blocks_each * ladder::blocks_for(blocks, blocks_each * sms);
    return for_busiest * (static_cast<double>(k_tiles) * steps_in_k_tile + pieces * steps_to_start_and_store);
  };
  const int pieces = schedule.k_tiles % schedule.k_tiles_each == 0 ? 1 : 2;  // of a block that shares tiles
  const double floats = tiles.height * tiles.width;
  double multiplying = floats *
                       (steps(schedule.whole_tiles, schedule.k_tiles, 1) +
                        steps(schedule.stream_k_blocks, schedule.k_tiles_each, pieces)) /
                       fmas_per_us;
  if (schedule.whole_tiles + schedule.stream_k_blocks <= sms) multiplying *= slowdown_of_lone_block;
  if (schedule.split_tiles == 0) return multiplying;
  return multiplying + us_to_add_partials + schedule.stream_k_blocks * floats / partials_per_us;
}

// ---- The choice ----

using SlicedKernel = void (*)(ladder::Matrices, ladder::Bands, StreamKSchedule, PartialSums*);

struct Candidate {
  unsigned height, width, tile_k;
  size_t shared_bytes;
  SlicedKernel aligned, unaligned;
};

template <int height, int width>
Candidate candidate() {
  using Tile = Sliced<height, width>;
  return {height,
          width,
          Tile::tile_k,
          sizeof(typename Tile::Storage),
          multiply_sliced<Tile, 4>,
          multiply_sliced<Tile, 1>};
}

}  // namespace

// The rule: estimate packing, and each tile whole, with split-K and with stream-K, and take the least.
void any_shape(Sgemm& product, void (*after_packing)(Sgemm&, unsigned)) {
  const auto& [a, b, c, m, n, k] = product.matrices;
  const unsigned wave = product.blocks_in_wave, sms = wave / blocks_each;
  const bool is_aligned = n % 4 == 0 && k % 4 == 0;

  const ladder::Tiles large(m, n, block_tile, block_tile);
  double least = us_to_launch_packing + static_cast<double>((m + n) * k) / packed_per_us +
                 microseconds_for(large, tile_k, {large.count, product.packed.k_tiles, wave}, sms);
  std::optional<std::pair<Candidate, StreamKSchedule>> best;
  for (const Candidate& tile :
       {candidate<128, 64>(), candidate<64, 64>(), candidate<64, 32>(), candidate<16, 128>()}) {
    if (std::max({m, n, k}) > INT_MAX / 2) break;  // A TileCopier counts in ints.
    const ladder::Tiles tiles(m, n, tile.height, tile.width);
    // Copies take FMAs' turns. There are more for each FMA if the tile is small, or its rows are not aligned.
    const double copying = 1 + (is_aligned ? 6 : 12) * (1.0 / tile.height + 1.0 / tile.width);
    const unsigned k_tiles = ladder::blocks_for(k, tile.tile_k);
    // Split-K fills the last wave, of one block on each SM or of two.
    const auto split_to_fill = [&](unsigned blocks) {
      return StreamKSchedule::split_k(tiles.count, k_tiles, blocks,
                                      blocks / std::max(tiles.count % blocks, 1u));
    };
    for (const StreamKSchedule& schedule :
         {StreamKSchedule::split_k(tiles.count, k_tiles, wave, 1), split_to_fill(sms), split_to_fill(wave),
          StreamKSchedule(tiles.count, k_tiles, wave, 2, 2)}) {
      const double estimate = copying * microseconds_for(tiles, tile.tile_k, schedule, sms);
      if (estimate < least) least = estimate, best = {tile, schedule};
    }
  }

  product.choice = Sgemm::Choice{};
  if (!best) return after_packing(product, sliced_threads);
  const auto& [tile, schedule] = *best;
  product.choice = {tile.height, tile.width, schedule.split_tiles};
  const ladder::Bands bands{{m, n, tile.height, tile.width}, 16};
  const SlicedKernel kernel = is_aligned ? tile.aligned : tile.unaligned;
  const size_t bytes = ladder::ask_for_shared(kernel, tile.shared_bytes);
  kernel<<<schedule.whole_tiles + schedule.stream_k_blocks, sliced_threads, bytes>>>(
      product.matrices, bands, schedule, product.partials);
  if (schedule.split_tiles == 0) return;
  static const bool is_dependent = ladder::tensor::can_be_dependent(add_partials);
  ladder::tensor::launch_with({.grid = schedule.split_tiles * tile.height * tile.width / (4 * adding_threads),
                               .block = adding_threads,
                               .is_dependent = is_dependent},
                              add_partials, product.matrices, bands, schedule, product.partials);
}
