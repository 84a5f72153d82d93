// What is known of one kernel from its launches so far. A program may make a million, so most are not
// sampled.
#pragma once

#include <memory>

#include "launch.hpp"

namespace ladder::simulator::prediction {

struct LaunchResult {
  std::shared_ptr<const Prediction> prediction{};  // A launch that faults in its sample has none.
  ArraysUsed arrays{};
  Outcome outcome{};
  double effort = 0;  // of all its blocks
  bool is_whole = false;
  bool is_assumed =
      false;  // It has new arguments, but was taken to be like the last launch that was sampled.
};

class History {
 public:
  // `allowance` is the effort for sampling launches that have new arguments.
  History(const Card& card, double allowance) : card_(card), code_(card), allowance_(allowance) {}

  // All the blocks run, if their effort is within `allowance`.
  LaunchResult predict_launch(const Launch& launch, const Occupancy& occupancy, double allowance);

  void begin_section() { launches_ = effort_on_new_ = effort_on_repeats_ = 0; }

 private:
  bool must_sample(const Launch& launch, const Prediction* same) const;
  LaunchResult sample(const Launch& launch, const Occupancy& occupancy, double allowance);

  const Card& card_;
  Code code_;
  const double allowance_;
  uint64_t launches_ = 0, effort_on_new_ = 0, effort_on_repeats_ = 0;
  std::map<std::string, std::shared_ptr<const Prediction>> by_arguments_;
  std::shared_ptr<const Prediction> last_;
};

}  // namespace ladder::simulator::prediction
