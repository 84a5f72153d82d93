// Turns the options into the list of cases to run.
#pragma once

#include <ladder/case.hpp>
#include <string>
#include <vector>

#include "memory.hpp"
#include "options.hpp"
#include "results.hpp"

namespace ladder {

struct PlannedCase {
  Case input;
  std::string name;
  Series series = Series::standard;
  size_t x = 0;
  std::vector<unsigned> blocks{};                  // empty leaves the choice to each rung
  std::map<std::string, double> unsafe_seconds{};  // by rung: a launch that a watchdog might stop

  void resize(const Size& size, const Description& description);

  // Returns the planned block sizes. With none planned, returns the rung's awkward sizes or its usual one.
  std::vector<unsigned> blocks_for(const Blocks& taken, bool tries_awkward) const;
};

std::vector<PlannedCase> plan_cases(const Description& description, const Options& options, FreeMemory free);

// Plans the case that `explain` counts. Unless the user chose it, small awkward cases follow to find faults.
std::vector<PlannedCase> plan_trace(const Description& description, const Options& options);

// Leaves out the cases that the chosen rungs and options do not suit. Throws UsageError if one suits none.
std::vector<PlannedCase> with_rungs_to_run(std::vector<PlannedCase> plan, const Lesson& lesson,
                                           const Options& options);

// Throws UsageError if a generated case does not fit. A file's size is known only once it is read.
void require_memory_for(const Case& chosen, const Description& description);

// The case that the viewer shows: that of an animation, unless the user chose another.
Case plan_view(const Description& description, const Options& options);

// Returns a small generated case with the settings of `large`, whose time it forecasts.
Case plan_trial(const Description& description, const Case& large);

// Returns ascending sizes, from one that is quick on any GPU up to `largest`. Every extent doubles each time.
std::vector<Size> sizes_up_to(const Size& largest, const Description& description);

// The blocks that --check tries: the preferred one, the ends of the range, and one that is not a power of
// two.
std::vector<unsigned> awkward_blocks(const Blocks& blocks);

}  // namespace ladder
