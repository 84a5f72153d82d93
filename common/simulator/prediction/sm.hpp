// Times some blocks on one SM, which gets its share of the L2 cache's and DRAM's bandwidth. Each resource
// serves one instruction after another, and each warp waits for its operands. So latency is hidden as far as
// there are other warps, or independent instructions, to hide it.
#pragma once

#include "card.hpp"
#include "l2.hpp"
#include "schedule.hpp"

namespace ladder::simulator::prediction {

struct ScheduledBlock {
  const BlockTrace* trace;
  std::vector<std::vector<Step>> warps;
};

struct SmSetting {
  unsigned resident_blocks;
  double sharers;  // The whole GPU has so many times this SM's work.
  double l1_bytes;
  double dram_bytes_per_cycle;  // of the whole GPU
  double queueing_ns;           // see Traffic
  const Traffic* traffic;
  bool is_l2_warm = false;  // All the data is in L2 already.
};

// What one instruction has cost, in all its runs. The times are in cycles.
struct Cost {
  std::array<double, resources> busy{};
  double waited_for = 0;  // summed over the warps
  double passes = 0, ideal_passes = 0, sectors = 0, ideal_sectors = 0;
  Space space = Space::global;

  void add(const Cost& other, double times);
};

struct Timing {
  double cycles = 0;
  bool is_uneven = false;   // One block takes far longer than all the others together.
  std::vector<Cost> costs;  // by the instruction's number

  void add(const Timing& other, double times);
  double busy(Resource resource) const;
};

Timing time_on_sm(std::span<const ScheduledBlock> blocks, const SmSetting& setting, size_t ops,
                  const Card& card);

}  // namespace ladder::simulator::prediction
