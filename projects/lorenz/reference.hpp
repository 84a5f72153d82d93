// Judges trajectories in double precision. Two correct trajectories soon drift apart, since every rounding
// error grows. So a long run cannot be compared with a reference point by point.
#pragma once

#include <ladder/arrays.hpp>
#include <vector>

#include "system.hpp"

constexpr int most_short_steps = 256;  // until then the starts only spiral, and errors grow slowly
constexpr int last_stretch = 64;
constexpr size_t most_sampled = 4096;

// Each point must be one step on from the point that is stored before it.
ladder::Mistake find_mistake_in_path(Method method, Vector3 start, const std::vector<Vector3>& path);

// After a short run each end must be the reference's. After a long one they must agree on average.
ladder::Mistake find_mistake_in_ends(Method method, const std::vector<Vector3>& starts,
                                     const std::vector<Vector3>& ends, int steps);

// Averages cannot tell that a long run stopped early. So the rung is also run for `last_stretch` fewer steps,
// and must go on from those ends, `before`, as the reference would.
ladder::Mistake find_mistake_in_last_stretch(Method method, const std::vector<Vector3>& before,
                                             const std::vector<Vector3>& ends);

// The rate at which a tiny gap grows along the path, as a power of e for each unit of time.
double lyapunov_exponent(Method method, const std::vector<Vector3>& path);
