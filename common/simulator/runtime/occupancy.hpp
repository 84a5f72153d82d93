// How many blocks of a kernel the GPU holds at once.
#pragma once

#include "observer.hpp"
#include "registration.hpp"

namespace ladder::simulator::runtime {

// Registers for each thread. NVIDIA's assembler spills until a block of the size in __launch_bounds__ fits.
unsigned registers_of(const Kernel& kernel);

unsigned warps_that_registers_allow(const Kernel& kernel);

// The largest block that the kernel's registers and its __launch_bounds__ allow.
unsigned max_block_size(const Kernel& kernel);

unsigned max_cluster_size(const Function& function);

unsigned blocks_per_multiprocessor(const Function& function, uint64_t threads, size_t dynamic_shared_bytes);
unsigned resident_clusters(unsigned blocks_per_multiprocessor, uint64_t cluster_size);

// Throws a BadLaunch, with the error code that CUDA 13 gives for the limit, unless the launch keeps to it.
template <class... Arguments>
void require(bool holds, LaunchLimit limit, fmt::format_string<const Arguments&...> cause,
             const Arguments&... arguments) {
  if (holds) return;
  const cudaError_t code = limit == LaunchLimit::registers     ? cudaErrorLaunchOutOfResources
                           : limit == LaunchLimit::cluster     ? cudaErrorInvalidClusterSize
                           : limit == LaunchLimit::cooperative ? cudaErrorCooperativeLaunchTooLarge
                                                               : cudaErrorInvalidValue;
  throw BadLaunch({code, fmt::format(cause, arguments...)}, limit);
}

inline Dim3 shape_of(dim3 shape) { return {shape.x, shape.y, shape.z}; }

// The cluster that a launch's attributes or else the kernel's __cluster_dims__ ask for.
std::optional<Dim3> cluster_of(const Function& function, const cudaLaunchConfig_t& config);

}  // namespace ladder::simulator::runtime
