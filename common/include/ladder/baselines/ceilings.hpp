// The GPU's ceilings, which are measured beside the rungs. The harness adds one of the first two, unless
// Description::has_ceiling is false. Problem::baselines may then return its own.
#pragma once

#include <ladder/problem.hpp>

namespace ladder {

// A device-to-device copy that reads and writes `bytes` in all.
Baseline copy_ceiling(size_t bytes);

// Fused multiply-adds on registers, and nothing else.
Baseline fma_ceiling();

#ifndef LADDER_SIMULATOR
// Tensor cores multiplying operands that are at hand, and nothing else.
Baseline tensor_ceiling();
#else
inline Baseline tensor_ceiling() { return Baseline::missing("tensor_peak", Kind::ceiling, "needs a GPU"); }
#endif

}  // namespace ladder
