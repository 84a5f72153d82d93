#include <algorithm>
#include <bit>
#include <ladder/primitives.hpp>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

// Given no scratch memory, CUB only says how much it wants.
ladder::Primitives::Primitives(unsigned most_elements) {
  const unsigned* in = nullptr;
  unsigned* out = nullptr;
  size_t for_sort = 0, for_scan = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, for_sort, in, out, in, out, most_elements));
  check(cub::DeviceScan::ExclusiveSum(nullptr, for_scan, in, out, most_elements));
  scratch_bytes_ = std::max(for_sort, for_scan);
  scratch_ = allocate_device(scratch_bytes_);
}

void ladder::Primitives::sort_by_key(const unsigned* keys, const unsigned* values, unsigned* sorted_keys,
                                     unsigned* sorted_values, unsigned count, unsigned largest_key) const {
  size_t bytes = scratch_bytes_;
  const auto bits = static_cast<int>(std::bit_width(largest_key));
  check(cub::DeviceRadixSort::SortPairs(scratch_.get(), bytes, keys, sorted_keys, values, sorted_values,
                                        count, 0, bits));
}

void ladder::Primitives::exclusive_scan(const unsigned* values, unsigned* sums, unsigned count) const {
  size_t bytes = scratch_bytes_;
  check(cub::DeviceScan::ExclusiveSum(scratch_.get(), bytes, values, sums, count));
}
