#include "critical_path.hpp"

namespace ladder::simulator::analysis {

void CriticalPath::add(const runtime::Task& task) {
  longest_to_.resize(std::max(longest_to_.size(), task.clock.chains()));
  size_t longest = 0;
  for (size_t chain = 0; chain < longest_to_.size(); ++chain) {
    const auto later = longest_to_[chain].upper_bound(task.clock[chain]);
    if (later != longest_to_[chain].begin()) longest = std::max(longest, std::prev(later)->second);
  }
  const bool is_operation = task.operation.type <= cudaGraphNodeTypeMemset;
  operations_ += is_operation;
  longest += is_operation;
  longest_to_[task.chain][task.clock[task.chain]] = longest;
  length_ = std::max(length_, longest);
}

}  // namespace ladder::simulator::analysis
