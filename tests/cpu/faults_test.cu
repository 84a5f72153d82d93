// What the simulator, as a lesson sets it up, makes of faulty kernels. Some of these would hang a GPU, so
// they run only here.
#undef NDEBUG
#include <cuda_pipeline.h>

#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <harness/backend.hpp>
#include <ladder/simulator/settings.hpp>
#include <support/device_array.hpp>

namespace {

// NOLINTNEXTLINE(clang-analyzer-core.NullDereference): one test means it to
__global__ void write_at(int* out, size_t index) { out[index + threadIdx.x] = 1; }
__global__ void load_float4(const float* in, float4* out) { *out = *reinterpret_cast<const float4*>(in); }
__global__ void trap_in_one_thread() {
  if (blockIdx.x == 3 && threadIdx.y == 2) __trap();
  __syncthreads();
}

__device__ int recurse(const volatile int* depth) {  // NOLINT(misc-no-recursion)
  const volatile int deeper = *depth + 1;
  return deeper < 0 ? 0 : recurse(&deeper) + deeper;
}
__global__ void overflow_stack(int* cell) { *cell = recurse(cell); }

__global__ void shuffle_against_barrier(int* out) {
  if (threadIdx.x < 16) *out = __shfl_sync(0xffffffff, 1, 0);
  __syncthreads();
}

__global__ void wait_for_nobody(int* flag) {
  while (atomicAdd(flag, 0) == 0) {
  }
}
__global__ void count_for_ever(volatile int* count) {
  while (*count != -1) *count = (*count + 1) % 1000;
}

__global__ void read_fresh_shared(int* out) {
  __shared__ int fixed[4];
  extern __shared__ int sized[];
  out[2 * blockIdx.x] = fixed[3 - threadIdx.x];
  out[2 * blockIdx.x + 1] = sized[0];
  fixed[3] = sized[0] = 5;
}

__global__ void fill_static_shared(int* out) {
  __shared__ int slots[64];
  slots[threadIdx.x] = 1;
  __syncthreads();
  *out = slots[*out];
}
__global__ void fill_dynamic_shared() {
  extern __shared__ volatile int slots[];
  slots[threadIdx.x] = 1;
}
__global__ void fail_an_assertion() { assert(threadIdx.x == 0); }

__global__ void read_without_waiting(int* cell) {
  __shared__ int landed;
  __pipeline_memcpy_async(&landed, cell, sizeof(int));
  __pipeline_commit();
  *cell = landed;
}

__global__ void last_writer(unsigned* out) { *out = threadIdx.x / 32; }

constexpr auto unwritten = static_cast<int>(ladder::simulator::unwritten_word);
[[maybe_unused]] const bool is_prepared = (ladder::prepare_backend(), true);

// Waits for the device, and returns what the simulator has printed on the standard error meanwhile.
std::string report_of_wait(cudaError_t expected) {
  std::FILE* file = std::tmpfile();
  REQUIRE(file != nullptr);
  const int terminal = dup(STDERR_FILENO);
  if (terminal < 0) std::abort();
  dup2(fileno(file), STDERR_FILENO);
  const cudaError_t error = cudaDeviceSynchronize();
  dup2(terminal, STDERR_FILENO);
  close(terminal);
  std::string report(4096, '\0');
  report.resize(pread(fileno(file), report.data(), report.size(), 0));
  std::fclose(file);
  CHECK(error == expected);
  return report;
}

// Also shows that a reset device works again.
void check_fault(cudaError_t error, const std::string& report) {
  CHECK(cudaGetLastError() == cudaSuccess);  // the launch itself was fine
  CHECK_CONTAINS(report_of_wait(error), report);
  REQUIRE(cudaDeviceReset() == cudaSuccess);
  const DeviceArray<int> out(1024);
  write_at<<<1, 1024>>>(out.data(), 0);
  CHECK(out.read() == std::vector<int>(1024, 1));
}

// Freed by the reset that follows a fault.
int* zeroed_ints(size_t count) {
  int* ints = nullptr;
  REQUIRE(cudaMalloc(&ints, count * sizeof(int)) == cudaSuccess);
  REQUIRE(cudaMemset(ints, 0, count * sizeof(int)) == cudaSuccess);
  return ints;
}

}  // namespace

TEST_CASE("a bad address names the kernel and the thread") {
  write_at<<<1, 128>>>(zeroed_ints(64), 0);
  check_fault(cudaErrorIllegalAddress, "in write_at, thread 64 of block 0 writes 4 bytes at offset 256");
  write_at<<<100, 1>>>(nullptr, 1);
  check_fault(cudaErrorIllegalAddress, "through a null pointer");
}

TEST_CASE("a fault is sticky") {
  int* out = zeroed_ints(1);
  trap_in_one_thread<<<5, dim3(4, 4)>>>();
  CHECK_CONTAINS(report_of_wait(cudaErrorLaunchFailure), "thread (0, 2) of block 3");
  int value = 0;
  CHECK(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost) == cudaErrorLaunchFailure);
  CHECK(cudaMalloc(&out, 4) == cudaErrorLaunchFailure);
  write_at<<<1, 1>>>(&value, 0);
  CHECK(cudaGetLastError() == cudaErrorLaunchFailure);
  CHECK(value == 0);
  REQUIRE(cudaDeviceReset() == cudaSuccess);
}

TEST_CASE("a misaligned vector load faults") {
  auto* floats = reinterpret_cast<float*>(zeroed_ints(16));
  load_float4<<<1, 1>>>(floats + 1, reinterpret_cast<float4*>(floats + 8));
  check_fault(cudaErrorMisalignedAddress, "multiple of 16");
}

TEST_CASE("a write past shared memory faults") {
  fill_static_shared<<<1, 1024>>>(zeroed_ints(1));
  check_fault(cudaErrorIllegalAddress, "thread 64 of block 0 writes");
  for (const size_t bytes : {0, 64, 255}) {
    fill_dynamic_shared<<<3, 64, bytes>>>();
    check_fault(cudaErrorIllegalAddress, "bytes of shared memory");
  }
  fill_dynamic_shared<<<3, 64, 256>>>();
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("a failed assertion faults") {
  fail_an_assertion<<<4, 2>>>();
  check_fault(cudaErrorAssert, "threadIdx.x == 0");
}

TEST_CASE("a stack overflow faults") {
  overflow_stack<<<2, 2>>>(zeroed_ints(1));
  check_fault(cudaErrorIllegalAddress, "stack");
}

TEST_CASE("a deadlock is reported") {
  shuffle_against_barrier<<<1, 64>>>(zeroed_ints(1));
  check_fault(cudaErrorLaunchFailure, "waits for lanes of its warp that never come");
  wait_for_nobody<<<4, 64>>>(zeroed_ints(1));
  check_fault(cudaErrorLaunchFailure, "loops for ever");
}

TEST_CASE("an endless kernel is stopped") {
  setenv("LADDER_BLOCK_SECONDS", "0.2", 1);
  count_for_ever<<<4, 64>>>(zeroed_ints(1));
  check_fault(cudaErrorLaunchTimeout, "is still running after 0.2 s");
  unsetenv("LADDER_BLOCK_SECONDS");
}

TEST_CASE("fresh device and shared memory is poisoned, for every block") {
  int *fresh = nullptr, value = 0;
  REQUIRE(cudaMalloc(&fresh, sizeof value) == cudaSuccess);
  cudaMemcpy(&value, fresh, sizeof value, cudaMemcpyDeviceToHost);
  CHECK(value == unwritten);
  cudaFree(fresh);

  const DeviceArray<int> out(200);
  read_fresh_shared<<<100, 1, sizeof(int)>>>(out.data());
  CHECK(out.read() == std::vector<int>(200, unwritten));
}

TEST_CASE("an asynchronous copy has not landed before its wait") {
  const DeviceArray<int> cell(std::vector<int>{3});
  read_without_waiting<<<1, 1>>>(cell.data());
  CHECK(cell.read()[0] == unwritten);
}

TEST_CASE("warps run in the order asked for") {
  const DeviceArray<unsigned> out(1);
  ladder::simulator::settings.runs_last_warp_first = true;
  last_writer<<<1, 70>>>(out.data());
  CHECK(out.read()[0] == 0);
  ladder::simulator::settings.runs_last_warp_first = false;
  last_writer<<<1, 70>>>(out.data());
  CHECK(out.read()[0] == 2);
}
