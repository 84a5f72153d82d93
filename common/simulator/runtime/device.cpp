// Choosing the device, its settings, waiting for it, and resetting it.
#include <cuda_profiler_api.h>

#include <array>

#include "arrays.hpp"
#include "graphs.hpp"
#include "machine/h100.hpp"
#include "machine/texture.hpp"
#include "registration.hpp"
#include "streams.hpp"

namespace ladder::simulator::runtime {
namespace {

struct DeviceSettings {
  unsigned flags = cudaDeviceScheduleAuto;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<size_t, 7> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};  // in the order of cudaLimit
};

DeviceSettings& device_settings() { return global<DeviceSettings>(); }

size_t& setting_for(cudaLimit limit) {
  require(static_cast<size_t>(limit) < device_settings().limits.size(), "there is no such limit");
  require(limit != cudaLimitDevRuntimeSyncDepth, cudaErrorUnsupportedLimit, "an H100 has no such limit");
  return device_settings().limits[limit];
}

void set_flags(unsigned flags) {
  require_flags(flags, cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax);
  device_settings().flags = flags;
}

void reset_device() {
  require(!is_inside_work, cudaErrorNotPermitted, "a stream's host function must not reset the device");
  try {
    synchronize_device();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): A reset is what clears a fault.
  }
  abandon_all_captures();
  Streams::clear();
  Events::clear();
  ExecutableGraphs::clear();
  destroy_all_textures();
  Arrays::clear();
  free_all_allocations();
  reset_modules();
  device_settings() = {};
  set_sticky_error(cudaSuccess);
  last_error = cudaSuccess;
}

cudaError_t constant_answer(int* result, int value) {
  return answer_despite_fault([&] { at(result) = value; });
}

cudaError_t fail_for_lack_of_peer() {
  return answer([] { fail(cudaErrorInvalidDevice, "there is only one device, so it has no peer"); });
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) { return constant_answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return constant_answer(device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return constant_answer(device, 0); }
cudaError_t cudaDriverGetVersion(int* version) { return constant_answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return constant_answer(version, CUDART_VERSION); }

cudaError_t cudaSetDevice(int device) {
  return answer_despite_fault([&] { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return answer([&] {
    require_device(device);
    if (flags != 0) set_flags(device_flags);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return answer([] {
    forbid_in_any_capture("cudaDeviceSynchronize");
    synchronize_device();
  });
}

cudaError_t cudaDeviceReset() { return answer_despite_fault(reset_device); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return answer([&] { set_flags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer([&] { at(flags) = device_settings().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return answer([&] {
    require(limit != cudaLimitStackSize || value <= h100::max_local_bytes, "a stack has at most {} bytes",
            h100::max_local_bytes);
    setting_for(limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return answer([&] { at(value) = setting_for(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return answer([&] { device_settings().cache = preference; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return answer([&] { at(preference) = device_settings().cache; });
}

// Only Kepler could change the width of its banks. Later GPUs accept the call and ignore it.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  return answer([] {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return answer([&] { at(banks) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return answer([] {});
}

cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return device == 0 && peer == 0 ? constant_answer(can_access, 0) : fail_for_lack_of_peer();
}

cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) { return fail_for_lack_of_peer(); }
cudaError_t cudaDeviceDisablePeerAccess(int) { return fail_for_lack_of_peer(); }
cudaError_t cudaDeviceGetP2PAttribute(int*, cudaDeviceP2PAttr, int, int) { return fail_for_lack_of_peer(); }

}  // extern "C"
}  // namespace ladder::simulator::runtime
