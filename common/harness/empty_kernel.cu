// An empty kernel is launched first, so that a build for the wrong GPU is explained before a lesson fails.
#include "machine.hpp"

namespace ladder {

__global__ void do_nothing() {}

cudaError_t launch_empty_kernel() {
  do_nothing<<<1, 1>>>();
  const cudaError_t launched = cudaGetLastError();
  return launched != cudaSuccess ? launched : cudaDeviceSynchronize();
}

std::string built_architectures() {
  std::string names;
#ifdef __CUDA_ARCH_LIST__
  for (const int architecture : {__CUDA_ARCH_LIST__}) {
    names += (names.empty() ? "sm_" : ", sm_") + std::to_string(architecture / 10);
  }
#endif
  return names;
}

}  // namespace ladder
