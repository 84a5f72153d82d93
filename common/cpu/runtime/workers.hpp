// The OS threads that a grid's blocks are spread over, and the watch that ends a block which never would.
#pragma once

#include <functional>
#include <optional>

#include "block_runner.hpp"

namespace ladder::cpu {

uint64_t count_blocks(const Launch& launch);

// Some of a grid's blocks, by their numbers.
struct Stretch {
  uint64_t next, end;
  std::function<bool()> has_had_enough{};   // asked before each block
  BlockObserver* block_observer = nullptr;  // with one, the blocks run one at a time, always on one OS thread
};

// Returns when every block that started has ended, or with the first fault. Blocks start in order, and
// `stretch.next` is left at the first that did not.
std::optional<Fault> run_on_workers(const Launch& launch, ThreadOrder order, Stretch& stretch);

}  // namespace ladder::cpu
