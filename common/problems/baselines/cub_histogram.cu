#include <ladder/baselines/cub_blocks.hpp>

#include <cub/device/device_histogram.cuh>

#include "with_scratch.hpp"

ladder::Baseline ladder::cub_histogram(const unsigned char* bytes, unsigned* counts, size_t count) {
  // Below 2^31 items CUB always indexes with an int, and its loop steps past the end by a whole grid.
  if (count <= INT_MAX && count > INT_MAX - two_to_the(24))
    return Baseline::missing("cub", Kind::library, "its offsets overflow just below 2^31 bytes");
  return cub_baseline(count, [=](void* scratch, size_t& scratch_bytes, auto items) {
    return cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, bytes, counts, 257, 0, 256, items);
  });
}
