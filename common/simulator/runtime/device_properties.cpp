#include "device_properties.hpp"

#include <algorithm>
#include <cstdio>
#include <initializer_list>

#include "allocations.hpp"
#include "api_call.hpp"
#include "machine/h100.hpp"

namespace ladder::simulator::runtime {
namespace {

void set(int* array, std::initializer_list<int> values) { std::ranges::copy(values, array); }

void describe_multiprocessors(cudaDeviceProp& gpu) {
  gpu.major = 9;
  gpu.minor = 0;
  gpu.multiProcessorCount = static_cast<int>(settings.multiprocessors);
  gpu.clockRate = 1'980'000;  // in kHz
  gpu.singleToDoublePrecisionPerfRatio = 2;
  gpu.warpSize = warp_size;
  gpu.regsPerBlock = gpu.regsPerMultiprocessor = h100::registers_per_multiprocessor;
  gpu.maxThreadsPerBlock = h100::max_threads_per_block;
  gpu.maxThreadsPerMultiProcessor = h100::max_threads_per_multiprocessor;
  gpu.maxBlocksPerMultiProcessor = h100::max_blocks_per_multiprocessor;
  set(gpu.maxThreadsDim, {h100::max_block.x, h100::max_block.y, h100::max_block.z});
  set(gpu.maxGridSize, {h100::max_grid.x, h100::max_grid.y, h100::max_grid.z});
}

void describe_memory(cudaDeviceProp& gpu) {
  gpu.totalGlobalMem = memory::total_bytes();
  gpu.totalConstMem = h100::constant_bytes;
  gpu.memPitch = 0x7fffffff;
  gpu.sharedMemPerBlock = h100::default_shared_bytes;
  gpu.sharedMemPerBlockOptin = h100::max_shared_bytes;
  gpu.sharedMemPerMultiprocessor = h100::shared_bytes_per_multiprocessor;
  gpu.reservedSharedMemPerBlock = h100::reserved_shared_bytes;
  gpu.memoryBusWidth = 5120;
  gpu.memoryClockRate = 2'619'000;  // in kHz
  gpu.l2CacheSize = 50 << 20;
  gpu.persistingL2CacheMaxSize = gpu.l2CacheSize / 8 * 5;
  gpu.accessPolicyMaxWindowSize = 128 << 20;
}

// Mipmaps and gathers are not simulated. Their limits are here for programs that print them.
void describe_textures(cudaDeviceProp& gpu) {
  gpu.textureAlignment = gpu.surfaceAlignment = pitch_alignment;
  gpu.texturePitchAlignment = 32;
  gpu.maxTexture1D = 131072;
  gpu.maxTexture1DLinear = 1 << 28;
  gpu.maxTexture1DMipmap = gpu.maxTextureCubemap = gpu.maxSurface1D = gpu.maxSurfaceCubemap = 32768;
  set(gpu.maxTexture2DLinear, {131072, 65000, 2097120});
  set(gpu.maxTexture3DAlt, {8192, 8192, 32768});
  for (int* limit : {gpu.maxTexture2D, gpu.maxSurface2D}) set(limit, {131072, 65536});
  for (int* limit : {gpu.maxTexture3D, gpu.maxSurface3D}) set(limit, {16384, 16384, 16384});
  for (int* limit : {gpu.maxTexture2DMipmap, gpu.maxTexture2DGather}) set(limit, {32768, 32768});
  for (int* limit : {gpu.maxTexture1DLayered, gpu.maxSurface1DLayered}) set(limit, {32768, 2048});
  for (int* limit : {gpu.maxTexture2DLayered, gpu.maxSurface2DLayered}) set(limit, {32768, 32768, 2048});
  for (int* limit : {gpu.maxTextureCubemapLayered, gpu.maxSurfaceCubemapLayered}) set(limit, {32768, 2046});
}

// A feature that is not named here stays 0, because the simulator lacks it or an H100 does.
void describe_features(cudaDeviceProp& gpu) {
  for (int* feature :
       {&gpu.globalL1CacheSupported, &gpu.localL1CacheSupported, &gpu.ECCEnabled, &gpu.concurrentKernels,
        &gpu.deviceOverlap, &gpu.streamPrioritiesSupported, &gpu.computePreemptionSupported,
        &gpu.cooperativeLaunch, &gpu.clusterLaunch, &gpu.unifiedAddressing, &gpu.canMapHostMemory,
        &gpu.canUseHostPointerForRegisteredMem, &gpu.hostRegisterSupported, &gpu.managedMemory,
        &gpu.concurrentManagedAccess, &gpu.memoryPoolsSupported})
    *feature = 1;
  gpu.asyncEngineCount = 3;
}

cudaDeviceProp describe() {
  cudaDeviceProp gpu{};
  std::snprintf(gpu.name, sizeof gpu.name, "Simulated H100");
  std::copy_n(gpu.name, sizeof gpu.uuid.bytes, gpu.uuid.bytes);
  gpu.pciBusID = 1;
  describe_multiprocessors(gpu);
  describe_memory(gpu);
  describe_textures(gpu);
  describe_features(gpu);
  return gpu;
}

int value_of(cudaDeviceAttr attribute) {
  const cudaDeviceProp& gpu = device_properties();
  switch (attribute) {
#define LADDER_CASE(name, value, field) \
  case name:                            \
    return static_cast<int>(gpu.field);
    LADDER_DEVICE_ATTRIBUTES(LADDER_CASE)
#undef LADDER_CASE
  }
  fail(cudaErrorInvalidValue, "the device has no attribute {}", static_cast<int>(attribute));
}

}  // namespace

const cudaDeviceProp& device_properties() {
  static const cudaDeviceProp gpu = describe();
  return gpu;
}

extern "C" {

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return answer_despite_fault([&] {
    require_device(device);
    at(properties) = device_properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer_despite_fault([&] {
    require_device(device);
    at(value) = value_of(attribute);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return answer_despite_fault([&] {
    require_device(device);
    require(length > 0, "there is no room for the text");
    const cudaDeviceProp& gpu = device_properties();
    std::snprintf(&at(text), length, "%04x:%02x:%02x.0", gpu.pciDomainID, gpu.pciBusID, gpu.pciDeviceID);
  });
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
