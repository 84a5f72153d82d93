// A rung's time, split at its calls of part(), or as stamped_parts() says.
#pragma once

#include <functional>

#include "results.hpp"
#include "timing.hpp"

namespace ladder {

// How often either has been called, which tells whether a rung has any.
size_t parts_begun();

// Times the parts in separate runs, so that the events between them add nothing to the rung's own time.
Parts time_parts(Stopwatch& stopwatch, const std::function<void()>& run);

}  // namespace ladder
