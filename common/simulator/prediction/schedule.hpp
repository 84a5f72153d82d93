// Puts a warp's trace in the order in which a GPU would issue it. A GPU issues in order, and it is the
// assembler that moves each load up, so that several are in flight while the warp waits for the first.
#pragma once

#include "trace.hpp"

namespace ladder::simulator::prediction {

struct Step {
  const Op* op;
  const Request* request;
  uint32_t result;                  // Results are numbered from 1.
  std::array<uint32_t, 3> needs{};  // the results that it is likeliest to wait for, or 0
};

class Scheduler {
 public:
  explicit Scheduler(unsigned registers) : writers_(registers) {}

  std::vector<Step> schedule(const WarpTrace& trace);

 private:
  // The times are nominal. They serve only to find an order.
  struct Timing {
    float start = 0, ready = 0;
    float frontier = 0;  // when a warp that kept the source's order would have come to it
  };

  void add(const Op& op, const Request* request);

  std::vector<uint32_t> writers_;  // of each register
  std::vector<Step> steps_;
  std::vector<Timing> timings_;                        // by result
  unsigned iterations_ = 0;                            // since the last branch
  float earliest_ = 0;                                 // Nothing may move above the last branch or barrier.
  std::array<float, 4> last_store_{}, last_access_{};  // in each space
};

}  // namespace ladder::simulator::prediction
