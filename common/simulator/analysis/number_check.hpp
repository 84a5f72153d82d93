// Watches floating-point arithmetic for the usual slips. What it finds are notes, since each may be meant.
#pragma once

#include "pass.hpp"

namespace ladder::simulator::analysis {

class NumberCheck {
 public:
  explicit NumberCheck(std::vector<Finding>& findings) : findings_(findings) {}

  // The first register is the result.
  void check(const Warp& warp, std::span<const Register> registers);
  void check_finite(const Warp& warp, unsigned lane, double result, std::span<const double> operands);

 private:
  template <class Bits>
  void check_set(const Warp& warp, std::span<const Register> operands);
  void check_small_sum(const Warp& warp, unsigned lane, double result, std::span<const double> operands);
  void check_round_trip(const Warp& warp, bool widens);

  std::vector<Finding>& findings_;
  bool has_seen_non_finite_ = false, has_seen_unset_ = false;
  std::map<std::pair<Site, const Warp*>, unsigned> lost_addends_;  // how many in a row
  std::set<std::pair<unsigned, unsigned>> widening_lines_, noted_lines_;
};

}  // namespace ladder::simulator::analysis
