// What the timing model knows of a GPU. The files in ../cards have these constants, and common/calibration
// measures them. A latency is in cycles. An interval is the cycles for which one warp's instruction keeps the
// whole SM's unit busy, so 0.25 means four instructions in each cycle.
#pragma once

#include <map>
#include <string>

namespace ladder::simulator::prediction {

constexpr unsigned sector_bytes = 32, line_bytes = 128, schedulers = 4;

struct Card {
  double architecture, sms, clock_ghz;
  double threads_per_sm, blocks_per_sm, shared_kib_per_sm, reserved_kib_per_block;

  double launch_ns;            // between two events with an empty kernel between them
  double launch_gap_ns;        // from one kernel's end to the next one's start
  double launch_call_ns;       // the least time from one launch to the next, which the host sets
  double block_start_ns;       // The whole GPU starts one block in this time.
  double block_latency;        // from a block's end until the next runs in its place
  double warp_start_interval;  // A block's warps start one after another.

  double fp32_interval, integer_interval, fp64_interval, sfu_interval;
  double arithmetic_latency, fp64_latency, sfu_latency, branch_latency;
  double barrier_latency, barrier_interval, shuffle_latency, fence_latency;
  double mma_latency, mma_products_per_cycle, wgmma_products_per_cycle;

  // A pass through shared memory or L1 serves one word from each of the 32 banks.
  double shared_latency, shared_interval;
  double shared_swap_latency, shared_swap_interval;  // of one try at an atomic that needs a compare-and-swap
  double constant_interval;                          // for each different address
  double l1_latency, l1_interval;                    // the least that a global access takes

  // These intervals hold while every SM uses L2. The first is to ask for a line, and the others are for each
  // sector.
  double l2_line_interval, l2_read_interval, l2_write_interval, l2_atomic_interval;
  double l2_latency, l2_mib;
  double l2_useful_share;  // of its size, for data that every SM reads
  double l2_dirty_share;   // of its size, which must still be written to DRAM after a flush
  double same_address_ns, same_address_float_ns;  // for each of the atomics that queue at one place

  double dram_gbps, dram_read_share, dram_copy_share;  // the peak, and the shares of it that kernels reach
  double dram_random_bytes;  // A lone sector takes as long as so many bytes of a stream.
  double dram_latency;
  double dram_spread;    // the mean of the latency's varying part
  double dram_queueing;  // what it grows by at half load
  double pcie_gbps;

  // By name, as in sinf or div64: how many multiply-adds take as long, side by side and one after another.
  std::map<std::string, double> instructions, depth;

  bool
      uses_fast_math;  // This one belongs to the program: it has approximate functions in place of the exact.

  double l2_bytes() const { return l2_mib * (1 << 20); }
};

}  // namespace ladder::simulator::prediction
