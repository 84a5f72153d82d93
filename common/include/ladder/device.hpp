// Small things that host and kernel code need from the device.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

namespace ladder {

// For `./ladder predict`, a lesson that picks its sizes by on_gpu is compiled again with a GPU's sizes.
#if defined(LADDER_SIMULATOR) && !defined(LADDER_FULL_SIZE)
constexpr bool on_gpu = false;
#else
constexpr bool on_gpu = true;
#endif

// Under `./ladder predict` a case has its full size, but only a sample of its blocks run and nothing is
// checked.
bool is_predicted();

struct DeviceError : std::runtime_error {
  explicit DeviceError(cudaError_t error) : runtime_error(cudaGetErrorString(error)), error(error) {}
  cudaError_t error;
};

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw DeviceError(result);
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, 0));
  return value;
}

void allow_shared(const void* kernel, size_t dynamic_bytes);

#ifdef __CUDACC__
// A block gets more than 48 KiB of shared memory only if its kernel has asked, with cudaFuncSetAttribute.
// Returns the bytes, for the launch. On a GPU that has fewer, the rung is skipped.
template <class Kernel>
size_t ask_for_shared(Kernel kernel, size_t dynamic_bytes) {
  allow_shared(reinterpret_cast<const void*>(kernel), dynamic_bytes);
  return dynamic_bytes;
}

// CUDA has no signed 64-bit atomicAdd. In two's complement the unsigned one gives the same bits.
__device__ inline void atomic_add(long long* total, long long value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(total), static_cast<unsigned long long>(value));
}
#endif

}  // namespace ladder
