// When each of a rung's marked spans ran, and in which stream.
#pragma once

#include <functional>

#include "results.hpp"
#include "timing.hpp"

namespace ladder {

// How often on_timeline() has been called, which tells whether a rung marks any spans.
size_t spans_begun();

// Records the spans in separate runs, so that their events add nothing to the rung's own time. Returns those
// of the run with the median length.
Timeline record_timeline(Stopwatch& stopwatch, const std::function<void()>& run);

}  // namespace ladder
