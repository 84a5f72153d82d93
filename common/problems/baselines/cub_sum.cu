#include <ladder/baselines/cub_sum.hpp>

#include <cub/device/device_reduce.cuh>

#include "with_scratch.hpp"

ladder::Baseline ladder::cub_sum(const int* values, long long* total, size_t count) {
  return cub_baseline(count, [=](void* scratch, size_t& scratch_bytes, auto items) {
    return cub::DeviceReduce::Sum(scratch, scratch_bytes, values, total, items);
  });
}
