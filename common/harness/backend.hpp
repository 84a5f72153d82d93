// What the harness does differently in the simulator. CMake picks on_gpu.cpp or in_simulator.cpp.
#pragma once

#include <cstdint>
#include <ladder/exercise.hpp>

#include "options.hpp"

namespace ladder {

// Must come before the first CUDA call.
void prepare_backend();

// How the simulator inspects a run. A GPU picks its own order of warps, and has no race detector.
struct Inspection {
  bool runs_last_warp_first = false;
  uint64_t events_per_kernel = 0;  // The race detector follows each kernel for so many accesses.
};

// Calls `run`, which waits for its kernels. Returns the data race that they have, if one is seen.
Mistake run_inspected(const std::function<void()>& run, Inspection inspection);

// Each returns false, having done nothing, unless `./ladder explain` or `predict` is running this program.
bool run_if_traced(const Lesson& lesson, const Options& options);
bool run_if_predicted(const Lesson& lesson, const Options& options);

}  // namespace ladder
