// Runs as much of a launch as a prediction needs: blocks from all over the grid, to time on one SM, and a
// stretch of neighbouring blocks, to see what they share in L2.
#pragma once

#include "l2.hpp"
#include "recorder.hpp"

namespace ladder::simulator::prediction {

class Sample {
 public:
  static constexpr uint64_t effort_of_line = 4;  // to record it, and to replay it

  // The other blocks run too, if the whole launch takes no more than `allowance`.
  Sample(const Launch& launch, Code& code, unsigned resident_blocks, uint64_t blocks_per_wave,
         double allowance);

  std::vector<const BlockTrace*> spread;  // Any first few of them are evenly spread too.
  const BlockTrace* longest = nullptr;
  Waves neighbourhood{};

  double effort_per_block = 0, length_per_block = 0, longest_length = 0, lanes_per_warp = 0;
  bool is_lower_bound = false;  // No block ran to its end.
  bool is_whole = false;        // Every block did.
  Outcome outcome;

  const ArraysUsed& arrays() const { return recorder_.arrays; }
  uint64_t effort() const { return recorder_.effort + effort_of_line * recorder_.lines; }

 private:
  std::vector<const BlockTrace*> trace(uint64_t number);
  bool run_spread();
  void share_out_queue();
  void run_in_order();
  void run_neighbourhood();
  void run(uint64_t first, uint64_t end, Observer* observer, bool may_wait = false);
  void run_those_left(uint64_t first, uint64_t end, Observer* observer);
  void summarize(const std::vector<const BlockTrace*>& blocks);

  const Launch& launch_;
  const uint64_t clusters_;
  const unsigned resident_blocks_;
  const double allowance_;
  Recorder recorder_;
};

}  // namespace ladder::simulator::prediction
