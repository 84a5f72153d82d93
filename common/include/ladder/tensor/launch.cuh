// Two kinds of launch that came with sm_90: as a dependent of the kernel before, and in clusters.
#pragma once

#include <ladder/device.hpp>

namespace ladder::tensor {

// A kernel that is launched as a *dependent* may start while the one before is still running, which hides the
// gap between the two. The earlier kernel says when it may start. The dependent must then wait before it
// touches what the earlier one writes.

__device__ inline void let_dependent_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ inline void wait_for_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Code that was compiled for an older GPU does not wait, so it must not be launched as a dependent.
template <class Kernel>
bool can_be_dependent(Kernel kernel) {
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  return compiled.ptxVersion >= 90;
}

// <<<...>>> cannot launch a dependent, and has no place for the size of a cluster.
struct LaunchOptions {
  unsigned grid, block;
  size_t shared_bytes = 0;
  unsigned cluster = 1;
  bool is_dependent = false;
  bool is_cooperative = false;  // All the blocks then run at once, so they may wait for each other.
  cudaStream_t stream = nullptr;
};

template <class Kernel, class... Arguments>
void launch_with(const LaunchOptions& options, Kernel kernel, const Arguments&... arguments) {
  cudaLaunchAttribute attributes[3] = {};
  unsigned count = 0;
  if (options.is_dependent)
    attributes[count++] = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                           .val = {.programmaticStreamSerializationAllowed = 1}};
  if (options.cluster > 1)
    attributes[count++] = {.id = cudaLaunchAttributeClusterDimension,
                           .val = {.clusterDim = {options.cluster, 1, 1}}};
  if (options.is_cooperative)
    attributes[count++] = {.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
  const cudaLaunchConfig_t config{.gridDim = options.grid,
                                  .blockDim = options.block,
                                  .dynamicSmemBytes = options.shared_bytes,
                                  .stream = options.stream,
                                  .attrs = attributes,
                                  .numAttrs = count};
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

}  // namespace ladder::tensor
