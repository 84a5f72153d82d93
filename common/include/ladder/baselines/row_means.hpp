// The mean of each row's weights. Both libraries give the sums, and a small kernel then divides them.
#pragma once

#include <ladder/baselines/spmv.hpp>

namespace ladder {

#ifndef LADDER_SIMULATOR
// cub::DeviceSegmentedReduce::Sum.
Baseline cub_row_means(const DeviceCsr& csr, float* means);
#else
constexpr MissingLibrary cub_row_means = without_library("cub");
#endif

#ifdef LADDER_WITH_CUSPARSE
// cusparseSpMV, with a vector of ones.
Baseline cusparse_row_means(const DeviceCsr& csr, float* means);
#else
constexpr MissingLibrary cusparse_row_means = without_library("cusparse");
#endif

void divide_by_degrees(const DeviceCsr& csr, float* sums);

}  // namespace ladder
