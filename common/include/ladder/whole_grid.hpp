// What day 17 teaches, for the projects that only use it: a barrier across a whole cooperative launch.
#pragma once

#include <cooperative_groups.h>

#include <ladder/device.hpp>

namespace ladder {

__device__ inline void sync_grid() { cooperative_groups::this_grid().sync(); }

// The most that such a launch may have.
template <class Kernel>
unsigned blocks_at_once(Kernel* kernel, unsigned block) {
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block, 0));
  if (each == 0) throw DeviceError(cudaErrorLaunchOutOfResources);  // as a plain launch would say
  return each * device_attribute(cudaDevAttrMultiProcessorCount);
}

}  // namespace ladder
