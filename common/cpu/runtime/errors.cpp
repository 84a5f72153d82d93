#include "errors.hpp"

#include <atomic>
#include <cstdio>
#include <ladder/cpu/launch.hpp>
#include <utility>

#include "observer.hpp"

namespace ladder::cpu {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
std::atomic<cudaError_t> fault = cudaSuccess;
std::string fault_text;

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* description;
};

constexpr ErrorText error_texts[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
    {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
    {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
    {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
    {cudaErrorInvalidDevicePointer, "cudaErrorInvalidDevicePointer", "invalid device pointer"},
    {cudaErrorInvalidMemcpyDirection, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
    {cudaErrorNoDevice, "cudaErrorNoDevice", "no CUDA-capable device is detected"},
    {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
    {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
    {cudaErrorNotReady, "cudaErrorNotReady", "device not ready"},
    {cudaErrorIllegalAddress, "cudaErrorIllegalAddress", "an illegal memory access was encountered"},
    {cudaErrorLaunchOutOfResources, "cudaErrorLaunchOutOfResources",
     "too many resources requested for launch"},
    {cudaErrorLaunchTimeout, "cudaErrorLaunchTimeout", "the launch timed out and was terminated"},
    {cudaErrorAssert, "cudaErrorAssert", "device-side assert triggered"},
    {cudaErrorMisalignedAddress, "cudaErrorMisalignedAddress", "misaligned address"},
    {cudaErrorLaunchFailure, "cudaErrorLaunchFailure", "unspecified launch failure"},
    {cudaErrorNotSupported, "cudaErrorNotSupported", "operation not supported"},
    {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"},
};

ErrorText text_of(cudaError_t error) {
  for (const ErrorText& text : error_texts) {
    if (text.error == error) return text;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t remember(cudaError_t result) {
  if (result != cudaSuccess) last_error = result;
  return result;
}

void set_fault(cudaError_t error, const std::string& report) {
  fault_text = report;
  fault = error;
  if (!observer) std::fprintf(stderr, "%s\n", report.c_str());  // or it becomes a finding
}

void clear_fault() {
  fault = last_error = cudaSuccess;
  fault_text.clear();
}

cudaError_t device_state() { return remember(fault); }

const char* fault_report() { return fault_text.c_str(); }

}  // namespace ladder::cpu

cudaError_t cudaGetLastError() { return std::exchange(ladder::cpu::last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return ladder::cpu::last_error; }
const char* cudaGetErrorName(cudaError_t error) { return ladder::cpu::text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return ladder::cpu::text_of(error).description; }
