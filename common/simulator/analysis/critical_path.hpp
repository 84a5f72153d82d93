// How much of a program's queued work could overlap.
#pragma once

#include <map>
#include <vector>

#include "runtime/scheduler.hpp"

namespace ladder::simulator::analysis {

// The critical path is the longest sequence of operations in which each must wait for the one before it,
// because of a stream, an event or a wait on the host. With no overlap it holds every operation.
class CriticalPath {
 public:
  // Tasks must be added in the order of their queueing. Only launches, copies and fills count as operations.
  void add(const runtime::Task& task);

  size_t operations() const { return operations_; }
  size_t length() const { return length_; }

 private:
  // For each of the scheduler's chains, and each place in it, this holds the longest path that ends there.
  std::vector<std::map<uint64_t, size_t>> longest_to_;
  size_t operations_ = 0, length_ = 0;
};

}  // namespace ladder::simulator::analysis
