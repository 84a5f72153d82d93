// Skipping rungs that would take minutes.
#pragma once

#include <functional>

namespace ladder {

constexpr double most_seconds = 60;

// A clock for how long a rung takes. In the simulator, the thread that waits for a kernel also runs part of
// it, so the clock counts that thread's processor time and ignores other programs.
double seconds_worked();

// How often keep_pace() has been called.
size_t pace_calls();

// Throws Skip if `seconds` is more than most_seconds.
void skip_if_it_would_take(double seconds);

// keep_pace() acts only inside `run`, so a rung that has passed its check is never skipped while it is timed.
void at_watched_pace(const std::function<void()>& run);

}  // namespace ladder
