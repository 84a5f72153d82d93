// Finds out how much of each instruction's traffic gets past the L2 cache. That depends on what other blocks
// have just fetched, so it takes the traces of neighbouring blocks, and replays them as if they ran together.
#pragma once

#include "card.hpp"
#include "trace.hpp"

namespace ladder::simulator::prediction {

// DRAM delivers a row quickly once it is open. So much of a row is in one place in the address space.
constexpr unsigned dram_row_bytes = 512;

struct Traffic {
  // Both are for each sector that the instruction asks for. Opening a row counts as the bytes that take as
  // long.
  struct OfOp {
    double bytes = sector_bytes, missed_lines = 0.25;
    bool is_seen = false, is_local = false;
  };

  std::vector<OfOp> by_op;
  double write_share = 0;
  double queueing_ns = 0;  // The busiest place takes so long, for each turn that atomics take anywhere.
};

// Blocks that run together, so many at a time. Only the start of each warp counts.
struct Waves {
  std::vector<const BlockTrace*> blocks;
  uint64_t blocks_per_wave, length_per_warp;
};

// The neighbours fill the whole GPU, but their traces may be too short to show what a block uses again later.
// The blocks of one SM are traced for longer, and get their share of the cache.
Traffic find_traffic(const Waves& neighbours, const Waves& of_one_sm, double launch_length,
                     const std::vector<const Op*>& ops, const Card& card);

}  // namespace ladder::simulator::prediction
