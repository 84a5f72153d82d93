#pragma once

#include <ladder/problem.hpp>

namespace ladder {

#ifndef LADDER_SIMULATOR
// cub::DeviceReduce::Sum, accumulating in 64 bits.
Baseline cub_sum(const int* values, long long* total, size_t count);
#else
constexpr MissingLibrary cub_sum = without_library("cub");
#endif

}  // namespace ladder
