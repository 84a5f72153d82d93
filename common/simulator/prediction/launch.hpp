// Predicts one launch, from a sample of its blocks.
#pragma once

#include "occupancy.hpp"
#include "sample.hpp"
#include "sm.hpp"

namespace ladder::simulator::prediction {

struct Prediction {
  const Code* code;
  Occupancy occupancy;
  uint64_t blocks, threads;
  double effort_per_block, lanes_per_warp;
  bool is_lower_bound;
  ArraysUsed arrays;

  Timing timing;       // of the busiest SM, from a flushed L2 cache, and without the launch itself
  double warm_cycles;  // if the arrays fit in L2, and are there already
};

// How many blocks the launch puts on an SM at once.
unsigned resident_blocks(const Launch& launch, const Occupancy& occupancy, const Card& card);

Prediction predict(const Launch& launch, const Sample& sample, const Occupancy& occupancy, const Code& code,
                   const Card& card);

}  // namespace ladder::simulator::prediction
