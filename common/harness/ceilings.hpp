// The GPU's two ceilings, memory bandwidth and arithmetic rate, measured beside the rungs.
#pragma once

#include <ladder/problem.hpp>

namespace ladder {

// A device-to-device copy that reads and writes `bytes` in all.
Baseline copy_ceiling(size_t bytes);

// Fused multiply-adds on registers, and nothing else.
Baseline fma_ceiling();

}  // namespace ladder
