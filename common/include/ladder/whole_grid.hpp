// Day 17's barrier across a whole cooperative launch, for other projects to use.
#pragma once

#include <cooperative_groups.h>

#include <ladder/device.hpp>

namespace ladder {

__device__ inline void sync_grid() { cooperative_groups::this_grid().sync(); }

// Returns the most blocks that a cooperative launch of this kernel may have.
template <class Kernel>
unsigned blocks_at_once(Kernel* kernel, unsigned block) {
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block, 0));
  // A plain launch would give the same error.
  if (each == 0) throw DeviceError(cudaErrorLaunchOutOfResources);
  return each * device_attribute(cudaDevAttrMultiProcessorCount);
}

}  // namespace ladder
