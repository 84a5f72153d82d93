// The runtime calls and headers that textbooks use and the course does not.
#include <cuda_profiler_api.h>
#include <device_atomic_functions.h>
#include <driver_types.h>
#include <vector_functions.h>
#include <vector_types.h>

#include <support/device_array.hpp>

__device__ int staged[4];

namespace {

__global__ void increment(int* values) { ++values[threadIdx.x]; }

// A preference for L1 stays with its kernel and lowers its occupancy, so this one is given none.
__global__ void decrement(int* values) { --values[threadIdx.x]; }

__global__ void wait_for_ticks(long long* elapsed, long long ticks) {
  const long long start = clock64();
  do {
    *elapsed = clock64() - start;
  } while (*elapsed < ticks);
}

void CUDART_CB double_on_host(void* value) { *static_cast<int*>(value) *= 2; }
void CUDART_CB increment_on_host(cudaStream_t, cudaError_t, void* value) { ++*static_cast<int*>(value); }

int attribute(cudaDeviceAttr which) {
  int value = -1;
  REQUIRE(cudaDeviceGetAttribute(&value, which, 0) == cudaSuccess);
  return value;
}

}  // namespace

TEST_CASE("pitched copies and fills skip the padding") {
  constexpr size_t width = 3, height = 2;
  char* rows = nullptr;
  size_t pitch = 0;
  REQUIRE(cudaMallocPitch(&rows, &pitch, width, height) == cudaSuccess);
  CHECK(pitch == 512);
  CHECK(cudaMemset(rows, '.', pitch * height) == cudaSuccess);
  CHECK(cudaMemcpy2D(rows, pitch, "abcdef", width, width, height, cudaMemcpyHostToDevice) == cudaSuccess);
  CHECK(cudaMemset2D(rows + 1, pitch, '-', 1, height) == cudaSuccess);

  std::string text(10, ' ');
  CHECK(cudaMemcpy2D(text.data(), 5, rows, pitch, 4, height, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(text == "a-c. d-f. ");
  CHECK(cudaMemcpy2D(text.data(), 2, rows, pitch, width, height, cudaMemcpyDeviceToHost) ==
        cudaErrorInvalidPitchValue);
  CHECK(cudaGetLastError() == cudaErrorInvalidPitchValue);
  CHECK(cudaFree(rows) == cudaSuccess);
}

TEST_CASE("a kernel writes mapped host memory") {
  int *on_host = nullptr, *on_device = nullptr;
  REQUIRE(cudaHostAlloc(&on_host, sizeof(int), cudaHostAllocMapped) == cudaSuccess);
  REQUIRE(cudaHostGetDevicePointer(&on_device, on_host, 0) == cudaSuccess);
  *on_host = 4;
  increment<<<1, 1>>>(on_device);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(*on_host == 5);
  CHECK(cudaFreeHost(on_host) == cudaSuccess);
}

TEST_CASE("hints change no result") {
  int* value = nullptr;
  REQUIRE(cudaMallocManaged(&value, sizeof(int), cudaMemAttachGlobal) == cudaSuccess);
  *value = 4;
  if (attribute(cudaDevAttrConcurrentManagedAccess)) {
#if CUDART_VERSION < 13000
    CHECK(cudaMemAdvise(value, sizeof(int), cudaMemAdviseSetPreferredLocation, 0) == cudaSuccess);
    CHECK(cudaMemPrefetchAsync(value, sizeof(int), cudaCpuDeviceId) == cudaSuccess);
#endif
#if CUDART_VERSION >= 13000
    const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
    CHECK(cudaMemAdvise(value, sizeof(int), cudaMemAdviseSetPreferredLocation, device) == cudaSuccess);
    CHECK(cudaMemPrefetchAsync(value, sizeof(int), device, 0) == cudaSuccess);
#endif
  }
  CHECK(cudaFuncSetCacheConfig(increment, cudaFuncCachePreferL1) == cudaSuccess);
  CHECK(cudaFuncSetAttribute(increment, cudaFuncAttributePreferredSharedMemoryCarveout,
                             cudaSharedmemCarveoutDefault) == cudaSuccess);
  increment<<<1, 1>>>(value);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(*value == 5);
  CHECK(cudaFree(value) == cudaSuccess);
}

TEST_CASE("a limit reads back as it was set") {
  size_t bytes = 0;
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 2048) == cudaSuccess);
  CHECK(cudaDeviceGetLimit(&bytes, cudaLimitStackSize) == cudaSuccess);
  CHECK(bytes == 2048);
}

TEST_CASE("a stream orders allocations, symbol copies and host functions") {
  int least = 1, greatest = 1, value = 3, *scratch = nullptr;
  cudaStream_t stream = nullptr;
  REQUIRE(cudaDeviceGetStreamPriorityRange(&least, &greatest) == cudaSuccess);
  CHECK(greatest <= least);
  REQUIRE(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest) == cudaSuccess);
  REQUIRE(cudaMallocAsync(&scratch, sizeof(int), stream) == cudaSuccess);
  CHECK(cudaMemcpyToSymbolAsync(staged, &value, sizeof(int), 8, cudaMemcpyHostToDevice, stream) ==
        cudaSuccess);
  CHECK(cudaMemcpyFromSymbolAsync(scratch, staged, sizeof(int), 8, cudaMemcpyDeviceToDevice, stream) ==
        cudaSuccess);
  increment<<<1, 1, 0, stream>>>(scratch);
  CHECK(cudaMemcpyAsync(&value, scratch, sizeof(int), cudaMemcpyDeviceToHost, stream) == cudaSuccess);
  CHECK(cudaFreeAsync(scratch, stream) == cudaSuccess);
  CHECK(cudaLaunchHostFunc(stream, double_on_host, &value) == cudaSuccess);
  CHECK(cudaStreamAddCallback(stream, increment_on_host, &value, 0) == cudaSuccess);
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
  CHECK(cudaStreamQuery(stream) == cudaSuccess);
  CHECK(value == 9);
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
}

TEST_CASE("an event without timing completes but tells no time") {
  cudaEvent_t event = nullptr;
  float milliseconds = 0;
  REQUIRE(cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess);
  CHECK(cudaEventRecord(event, cudaStreamPerThread) == cudaSuccess);
  CHECK(cudaEventSynchronize(event) == cudaSuccess);
  CHECK(cudaEventQuery(event) == cudaSuccess);
  CHECK(cudaEventElapsedTime(&milliseconds, event, event) == cudaErrorInvalidResourceHandle);
  CHECK(cudaGetLastError() == cudaErrorInvalidResourceHandle);
  CHECK(cudaEventDestroy(event) == cudaSuccess);
}

TEST_CASE("occupancy is bounded by threads, blocks and shared memory") {
  const auto resident = [](int block, size_t shared_bytes) {
    int blocks = 0;
    REQUIRE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, decrement, block, shared_bytes) ==
            cudaSuccess);
    return blocks;
  };
  CHECK(resident(256, 0) == attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 256);
  CHECK(resident(225, 0) == resident(256, 0));
  CHECK(resident(32, 0) == attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
  CHECK(resident(32, 40 << 10) <= attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / (40 << 10));

  int grid = 0, block = 0;
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, decrement, 0, 256) == cudaSuccess);
  CHECK(block == 256);
  CHECK(grid == resident(256, 0) * attribute(cudaDevAttrMultiProcessorCount));
}

TEST_CASE("the device's properties agree with its attributes") {
  cudaDeviceProp device;
  REQUIRE(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  CHECK(device.regsPerBlock == attribute(cudaDevAttrMaxRegistersPerBlock));
  CHECK(device.regsPerMultiprocessor == attribute(cudaDevAttrMaxRegistersPerMultiprocessor));
  CHECK(device.managedMemory == attribute(cudaDevAttrManagedMemory));
  CHECK(device.sharedMemPerMultiprocessor >= device.sharedMemPerBlockOptin);
  CHECK(attribute(cudaDevAttrMaxBlockDimZ) == 64);
  CHECK(attribute(cudaDevAttrMaxGridDimY) == 65535);
  CHECK(attribute(cudaDevAttrTotalConstantMemory) == 65536);
  CHECK(attribute(cudaDevAttrClockRate) > 0);
}

TEST_CASE("the clock advances within a kernel") {
  const DeviceArray<long long> elapsed(1);
  wait_for_ticks<<<1, 1>>>(elapsed.data(), 1000);
  CHECK(elapsed.read()[0] >= 1000);
}
