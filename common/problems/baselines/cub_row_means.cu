#include <ladder/baselines/row_means.hpp>
#include <ladder/blocks.hpp>

#include <cub/device/device_segmented_reduce.cuh>

#include "with_scratch.hpp"

namespace {
__global__ void divide(const unsigned* offsets, float* sums, unsigned vertices) {
  const unsigned vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) sums[vertex] /= max(offsets[vertex + 1] - offsets[vertex], 1u);
}
}  // namespace

void ladder::divide_by_degrees(const DeviceCsr& csr, float* sums) {
  divide<<<blocks_for(csr.vertices, 512), 512>>>(csr.offsets, sums, csr.vertices);
}

ladder::Baseline ladder::cub_row_means(const DeviceCsr& csr, float* means) {
  Baseline baseline = cub_baseline(csr.vertices, [=](void* scratch, size_t& scratch_bytes, auto rows) {
    return cub::DeviceSegmentedReduce::Sum(scratch, scratch_bytes, csr.weights, means, rows, csr.offsets,
                                           csr.offsets + 1);
  });
  baseline.run = [=, sum_rows = baseline.run] {
    sum_rows();
    divide_by_degrees(csr, means);
  };
  return baseline;
}
