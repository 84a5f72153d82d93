#include "api_call.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace ladder::simulator::runtime {
namespace {

std::atomic<cudaError_t> fault_code = cudaSuccess;

// A thread's std::string would be destroyed before the destructors of globals, which may still call the API.
thread_local char last_cause[512];

struct ErrorWords {
  cudaError_t code;
  const char *name, *description;
};

ErrorWords words_for(cudaError_t code) {
#define LADDER_WORDS(name, value, description) {name, #name, description},
  static constexpr ErrorWords table[] = {LADDER_CUDA_ERRORS(LADDER_WORDS)};
#undef LADDER_WORDS
  for (const ErrorWords& words : table)
    if (words.code == code) return words;
  return {code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

void require_flags(unsigned long long flags, unsigned long long known) {
  require((flags & ~known) == 0, "the flags {:#x} mean nothing to this call", flags & ~known);
}

void require_device(int device) {
  require(device == 0, cudaErrorInvalidDevice, "there is no device {}; the only one is 0", device);
}

void refuse(const char* feature) {
  fmt::print(stderr, "The simulator does not support {}.\n", feature);
  fail(cudaErrorNotSupported, "the simulator does not support {}", feature);
}

void end_program(const std::string& message) {
  std::cout.flush();
  std::fflush(nullptr);
  fmt::print(stderr, "{}\n", message);
  // The handlers that `exit` runs would call the API, whose lock this thread may hold.
  std::_Exit(EXIT_FAILURE);
}

cudaError_t sticky_error() { return fault_code; }
void set_sticky_error(cudaError_t code) { fault_code = code; }

void throw_sticky_error() {
  const cudaError_t code = fault_code;
  require(code == cudaSuccess, code, "earlier work on the device has faulted");
}

cudaError_t record_error(const Error& error) {
  // Work that has not finished is an answer, and no failure.
  if (error.code == cudaErrorNotReady) return error.code;
  std::snprintf(last_cause, sizeof last_cause, "%s", error.what());
  return last_error = error.code;
}

extern "C" {

cudaError_t cudaPeekAtLastError() { return last_error != cudaSuccess ? last_error : sticky_error(); }

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return words_for(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return words_for(error).description; }

}  // extern "C"
}  // namespace ladder::simulator::runtime

const char* ladder::simulator::last_error_cause() { return runtime::last_cause; }
