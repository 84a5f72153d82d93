// CUB's scan, histogram, merge and sort, as rungs to compare with.
#pragma once

#include <ladder/problem.hpp>

namespace ladder {

#ifndef LADDER_SIMULATOR
// cub::DeviceScan::InclusiveSum
Baseline cub_scan(const unsigned* values, unsigned* sums, size_t count);

// cub::DeviceHistogram::HistogramEven, with a bin for each of the 256 values
Baseline cub_histogram(const unsigned char* bytes, unsigned* counts, size_t count);

// cub::DeviceMerge::MergeKeys
Baseline cub_merge(const unsigned* a, int a_count, const unsigned* b, int b_count, unsigned* merged);

// cub::DeviceRadixSort::SortKeys, which leaves `keys` as they are
Baseline cub_sort(const int* keys, int* sorted, size_t count);
#else
constexpr MissingLibrary cub_scan = without_library("cub"), cub_histogram = cub_scan, cub_merge = cub_scan,
                         cub_sort = cub_scan;
#endif

}  // namespace ladder
