// Holds each access to the bounds and alignment of its array, and each read to what has been written.
#pragma once

#include "race_verdicts.hpp"

namespace ladder::simulator::analysis {

// The note on a thread that uses a variable of its own before it has set it.
Finding unset_value(Site site, const std::string& who_does_what);

class AccessCheck {
 public:
  explicit AccessCheck(std::vector<Finding>& findings) : findings_(findings) {}

  // Unoptimised code adds an index to a pointer just before it uses the sum. The pointer tells which array
  // was meant, however far the index strays.
  void note_sum(const Warp& warp, Register sum, Register pointer);

  // Gives the array, or nothing after a finding.
  std::optional<Array> locate(Warp& warp, const LaneAccess& access, Site site, Use use);

  // It zeroes unwritten memory that is read, so that one fault does not breed others.
  void check_written(const Warp& warp, const Touch& touch);
  void check_stored(const Warp& warp, const Touch& touch);

  void report_index(const Warp& warp, unsigned lane, int64_t index, uint64_t bound, unsigned column);

 private:
  struct Sum {
    Lanes<Address> sum, pointer;
  };

  const Sum* sum_behind(const Warp& warp, const LaneAccess& access) const;
  bool is_news(FindingKind kind, Site site) { return reported_.emplace(kind, site).second; }

  std::array<Sum, 4> sums_{};
  size_t sum_count_ = 0;
  std::vector<Finding>& findings_;
  std::set<std::pair<FindingKind, Site>> reported_;
};

}  // namespace ladder::simulator::analysis
