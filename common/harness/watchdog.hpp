// A GPU that drives a display, or runs under WSL, has a watchdog: it ends any launch that takes about two
// seconds, and the process's use of the GPU with it. So a large case is first tried at smaller sizes.
#pragma once

#include <stdexcept>
#include <vector>

#include "plan.hpp"

namespace ladder {

// A rung faulted the device on one of those smaller sizes: exit status 1.
struct TrialFault : std::runtime_error {
  using runtime_error::runtime_error;
};

// Standard cases shrink until every rung is safe. Other cases keep their size, and list their unsafe rungs.
void fit_to_watchdog(std::vector<PlannedCase>& plan, const Lesson& lesson, const Options& options);

// Throws Skip if a launch of that many seconds is not safe.
void skip_if_watchdog_would_stop(double seconds);

// What to tell the user if `error` means that a launch was stopped for taking too long, or else "".
std::string explain_time_out(cudaError_t error);

}  // namespace ladder
