// A lesson's run under `./ladder explain`: small cases, each rung labelled for the tracer, and no timing.
#pragma once

#include <ladder/exercise.hpp>

#include "options.hpp"

namespace ladder {

// Returns false, having done nothing, if this program is not being traced.
#ifdef LADDER_CPU_BACKEND
bool run_if_traced(const Lesson& lesson, const Options& options);
#else
inline bool run_if_traced(const Lesson&, const Options&) { return false; }
#endif

}  // namespace ladder
