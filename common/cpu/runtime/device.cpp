// What the one imagined card says about itself.
#include <chrono>
#include <ladder/cpu/intrinsics.hpp>
#include <ladder/cpu/runtime_api.hpp>

#include "errors.hpp"
#include "limits.hpp"
#include "memory.hpp"

using namespace ladder::cpu;

namespace {

// Fixed, not the machine's core count, so that grids sized from it are the same everywhere.
constexpr int multiprocessors = 4;

cudaDeviceProp describe_device() {
  return {.name = "CPU back end",
          .totalGlobalMem = total_memory(),
          .totalConstMem = size_t{64} << 10,
          .sharedMemPerBlock = default_shared_bytes,
          .sharedMemPerBlockOptin = max_shared_bytes,
          .major = 9,
          .minor = 0,
          .multiProcessorCount = multiprocessors,
          .warpSize = 32,
          .l2CacheSize = 0,
          .memoryBusWidth = 0,
          .maxThreadsPerBlock = max_threads_per_block,
          .maxThreadsPerMultiProcessor = 2048,
          .maxThreadsDim = {max_block.x, max_block.y, max_block.z},
          .maxGridSize = {max_grid.x, max_grid.y, max_grid.z},
          .sharedMemPerMultiprocessor = size_t{228} << 10,
          .memPitch = INT_MAX,
          .textureAlignment = 512,
          .regsPerBlock = 65536,
          .regsPerMultiprocessor = 65536,
          .maxBlocksPerMultiProcessor = 32,
          .asyncEngineCount = 1,
          .concurrentKernels = 1,
          .cooperativeLaunch = 0,
          .canMapHostMemory = 1,
          .unifiedAddressing = 1,
          .managedMemory = 1,
          .concurrentManagedAccess = 1,
          .integrated = 0,
          .isMultiGpuBoard = 0,
          .ECCEnabled = 0,
          .pciDomainID = 0,
          .pciBusID = 0,
          .pciDeviceID = 0,
          .clockRate = 1'000'000,  // kHz
          .memoryClockRate = 0,
          .deviceOverlap = 1,
          .kernelExecTimeoutEnabled = 1,
          .computeMode = 0};
}

int value_of(cudaDeviceAttr attribute) {
  const cudaDeviceProp device = describe_device();
  // clang-format off
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock:               return device.maxThreadsPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlock:          return static_cast<int>(device.sharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:     return static_cast<int>(device.sharedMemPerBlockOptin);
    case cudaDevAttrWarpSize:                         return device.warpSize;
    case cudaDevAttrMultiProcessorCount:              return device.multiProcessorCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor:      return device.maxThreadsPerMultiProcessor;
    case cudaDevAttrComputeCapabilityMajor:           return device.major;
    case cudaDevAttrComputeCapabilityMinor:           return device.minor;
    case cudaDevAttrMaxBlockDimX:                     return device.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY:                     return device.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ:                     return device.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX:                      return device.maxGridSize[0];
    case cudaDevAttrMaxGridDimY:                      return device.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ:                      return device.maxGridSize[2];
    case cudaDevAttrTotalConstantMemory:              return static_cast<int>(device.totalConstMem);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return static_cast<int>(device.sharedMemPerMultiprocessor);
    case cudaDevAttrMaxRegistersPerBlock:             return device.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor:    return device.regsPerMultiprocessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor:       return device.maxBlocksPerMultiProcessor;
    case cudaDevAttrManagedMemory:                    return device.managedMemory;
    case cudaDevAttrConcurrentManagedAccess:          return device.concurrentManagedAccess;
    case cudaDevAttrCooperativeLaunch:                return device.cooperativeLaunch;
    case cudaDevAttrClockRate:                        return device.clockRate;
    default:                                          return 0;  // it has no bus or cache to speak of
  }
  // clang-format on
}

cudaError_t give(int* result, int value) {
  *result = value;
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, 0); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, 0); }
cudaError_t cudaSetDevice(int device) { return remember(device == 0 ? cudaSuccess : cudaErrorInvalidDevice); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = describe_device();
  return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  *value = value_of(attribute);
  return cudaSetDevice(device);
}

long long clock64() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

cudaError_t cudaDeviceSynchronize() { return device_state(); }

cudaError_t cudaDeviceReset() {
  free_all_memory();
  clear_fault();
  return cudaSuccess;
}
