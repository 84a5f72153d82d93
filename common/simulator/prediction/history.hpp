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
};

class History {
 public:
  explicit History(const Card& card) : card_(card), code_(card) {}

  // All the blocks run, if their effort is within `allowance`.
  LaunchResult predict_launch(const Launch& launch, const Occupancy& occupancy, double allowance);

  void begin_section() { launches_ = sampling_effort_ = 0; }

 private:
  LaunchResult sample(const Launch& launch, const Occupancy& occupancy, double allowance);

  const Card& card_;
  Code code_;
  uint64_t launches_ = 0, sampling_effort_ = 0;
  std::map<std::string, std::shared_ptr<const Prediction>> by_arguments_;
  std::shared_ptr<const Prediction> last_;
};

}  // namespace ladder::simulator::prediction
