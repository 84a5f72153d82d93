#pragma once

#include <ladder/problem.hpp>

namespace ladder {

#ifndef LADDER_SIMULATOR
// thrust::transform with the greater of x and slope * x.
Baseline thrust_activation(const float* in, float* out, size_t count, float slope);
#else
constexpr MissingLibrary thrust_activation = without_library("thrust");
#endif

}  // namespace ladder
