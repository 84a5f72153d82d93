// The last rung does what a library does: it has several kernels, and estimates which will be done first.
#pragma once

#include <cmath>
#include <optional>
#include <tuple>

#include "padding.cuh"
#include "small_tiles.cuh"
#include "split_k.cuh"

// A block's tile, and the number of blocks in its cluster.
struct TileShape {
  unsigned height, width, blocks;
};

template <unsigned height, unsigned width, unsigned blocks = 1>
struct Candidate {};

using Candidates =
    std::tuple<Candidate<64, 64>, Candidate<64, 128>, Candidate<128, 64>, Candidate<128, 128>,
               Candidate<128, 192>, Candidate<128, 256>, Candidate<64, 128, 2>, Candidate<128, 256, 2>>;

// Estimates the time of the busiest SM. The constants were fitted to times on Hopper.
inline double microseconds_for(TileShape tile, const SplitK& schedule, const Product<bf16>& product) {
  constexpr double sums_per_us = 56'000, rows_per_us = 860;  // through one k-tile
  constexpr double l2_lines_per_us = 105'000;
  constexpr double stored_per_us = 20'000, us_to_start_cluster = 0.6;
  constexpr double us_to_add_splits = 3, partial_sums_per_us = 370'000;
  const double sums = tile.height * tile.width;

  // An SM fetches only so fast, and so do all of them together. For the L2 cache, a row of 128 bytes counts
  // twice if it crosses a cache line, and a cluster fetches b only once.
  const auto lines_in_row = [](const Matrix<const bf16>& operand) {
    return operand.columns % line_elements == 0 ? 1 : 2;
  };
  const double lines =
      tile.blocks * tile.height * lines_in_row(product.a) + tile.width * lines_in_row(product.b);
  const double fetching =
      std::max((tile.height + tile.width) / rows_per_us, schedule.clusters * lines / l2_lines_per_us);

  // A k-tile's multiplying and its fetching mostly overlap.
  const double multiplying = sums / sums_per_us;
  const double k_tile = std::max(multiplying, fetching) + 0.15 * std::min(multiplying, fetching);

  const double rounds = std::ceil(1.0 * schedule.whole_tiles / schedule.clusters);
  const double us =
      rounds * (schedule.k_tiles * k_tile + sums / stored_per_us) + (tile.blocks - 1) * us_to_start_cluster;
  if (schedule.split_tiles == 0) return us;
  const double filled = std::min(1.0, static_cast<double>(product.c.rows) / schedule.tiles.height);
  const double partial_sums = filled * sums * tile.blocks * schedule.split_tiles * schedule.splits;
  return us + schedule.k_tiles_each * k_tile + us_to_add_splits + partial_sums / partial_sums_per_us;
}

// The same for small_tiles.cuh, which starts sooner than the others but fetches more slowly.
inline double microseconds_in_small_tiles(const Product<bf16>& product, unsigned k_tiles, unsigned sms) {
  constexpr double rows_per_us = 340, us_for_tile = 0.75, us_saved_at_start = 0.9;
  const ladder::Tiles tiles(product.c.rows, product.c.columns, small_tile, small_tile);
  return ladder::blocks_for(tiles.count, sms) * (us_for_tile + 2.0 * small_tile * k_tiles / rows_per_us) -
         us_saved_at_start;
}

// c = finish(a b). A transposed a is stored as k x m, and a transposed b as n x k.
// The rule: estimate each tile, whole and with as many splits as fill the last round, a half of those, and so
// on. Then take the least.
template <bool transposed_a = false, bool transposed_b = false, class Finisher = Unchanged>
Choice multiply_any_shape(const Product<bf16>& given, const Workspace& scratch, Finisher finish = {}) {
  const Product<bf16> product = with_padded_operands(given, scratch);
  const Params params(product, !transposed_a);
  const unsigned sms = ladder::device_attribute(cudaDevAttrMultiProcessorCount);

  struct Plan {
    double us;
    TileShape tile;
    SplitK schedule;
    void (*launch)(const Params&, const SplitK&, float4*, Finisher, bool);
  };
  std::optional<Plan> best;
  const auto consider =
      [&]<unsigned height, unsigned width, unsigned blocks>(Candidate<height, width, blocks>) {
        const ladder::Tiles tiles(product.c.rows, product.c.columns, blocks * height, width);
        const unsigned room = std::max(sms / blocks, 1u), left_over = tiles.count % room;
        const unsigned most_splits = left_over > 0 ? std::clamp(params.k_tiles / 2, 1u, room / left_over) : 1;
        for (unsigned splits = most_splits; splits > 0; splits /= 2) {
          const SplitK schedule(tiles, params.k_tiles, room, splits);
          const double us = microseconds_for({height, width, blocks}, schedule, product);
          if (!best || us < best->us)
            best = {us,
                    {height, width, blocks},
                    schedule,
                    launch_jobs<Stage<width, height, transposed_a, transposed_b>, blocks, Finisher>};
        }
      };
  std::apply([&](auto... candidates) { (consider(candidates), ...); }, Candidates{});

  const bool is_after_padding = !given.a.has_chunks() || !given.b.has_chunks();
  if (microseconds_in_small_tiles(product, params.k_tiles, sms) < best->us) {
    launch_small_tiles<transposed_a, transposed_b>(product, finish, is_after_padding);
    return {small_tile, small_tile, 1, 0, 1};
  }
  best->launch(params, best->schedule, scratch.partial_sums, finish, is_after_padding);
  return {best->tile.height, best->tile.width, best->tile.blocks, best->schedule.split_tiles,
          best->schedule.splits};
}
