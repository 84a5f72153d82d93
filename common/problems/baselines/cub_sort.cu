#include <ladder/baselines/cub_blocks.hpp>

#include <cub/device/device_radix_sort.cuh>

#include "with_scratch.hpp"

ladder::Baseline ladder::cub_sort(const int* keys, int* sorted, size_t count) {
  return cub_baseline(count, [=](void* scratch, size_t& scratch_bytes, auto items) {
    return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, sorted, items);
  });
}
