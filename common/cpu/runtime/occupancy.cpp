#include <algorithm>
#include <ladder/cpu/occupancy.hpp>

#include "errors.hpp"

namespace ladder::cpu {
namespace {

cudaDeviceProp properties() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  return device;
}

int resident_blocks(const cudaDeviceProp& device, int block, size_t shared_bytes) {
  if (block > device.maxThreadsPerBlock || shared_bytes > device.sharedMemPerBlockOptin) return 0;
  const int warps = (block + device.warpSize - 1) / device.warpSize;
  const size_t reserved_bytes = device.sharedMemPerMultiprocessor - device.sharedMemPerBlockOptin;
  return std::min({device.maxBlocksPerMultiProcessor,
                   device.maxThreadsPerMultiProcessor / device.warpSize / warps,
                   static_cast<int>(device.sharedMemPerMultiprocessor / (shared_bytes + reserved_bytes))});
}

}  // namespace

cudaError_t count_resident_blocks(int* blocks, int block, size_t shared_bytes) {
  if (block <= 0) return remember(cudaErrorInvalidValue);
  *blocks = resident_blocks(properties(), block, shared_bytes);
  return device_state();
}

cudaError_t suggest_launch(int* grid, int* block, size_t shared_bytes, int block_limit) {
  const cudaDeviceProp device = properties();
  *block = block_limit > 0 ? std::min(block_limit, device.maxThreadsPerBlock) : device.maxThreadsPerBlock;
  *grid = resident_blocks(device, *block, shared_bytes) * device.multiProcessorCount;
  return device_state();
}

}  // namespace ladder::cpu
