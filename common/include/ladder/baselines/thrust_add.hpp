#pragma once

#include <ladder/problem.hpp>

namespace ladder {

#ifndef LADDER_SIMULATOR
// thrust::transform with plus.
Baseline thrust_add(const float* a, const float* b, float* c, size_t count);
#else
constexpr MissingLibrary thrust_add = without_library("thrust");
#endif

}  // namespace ladder
