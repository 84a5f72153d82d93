#include <ladder/baselines/cub_blocks.hpp>

#include <cub/device/device_scan.cuh>

#include "with_scratch.hpp"

ladder::Baseline ladder::cub_scan(const unsigned* values, unsigned* sums, size_t count) {
  return cub_baseline(count, [=](void* scratch, size_t& scratch_bytes, auto items) {
    return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, values, sums, items);
  });
}
