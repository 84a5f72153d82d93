// What every call of the API does: it holds the runtime's one lock, and turns an Error into its error code.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

namespace ladder::simulator::runtime {

// This guards all of the runtime's state. The scheduler lets go of it while work runs and while it waits, so
// a reference to a stream or an event must not be kept across a wait.
inline std::mutex api_mutex;

// True while this thread is in the runtime on the program's behalf.
inline thread_local bool is_inside_api = false;

class ApiLock {
 public:
  ApiLock() = default;
  ~ApiLock() { is_inside_api = was_inside_; }

 private:
  std::lock_guard<std::mutex> lock_{api_mutex};
  bool was_inside_ = std::exchange(is_inside_api, true);
};

// The one object of its type. It exists before any global's constructor can call the API, and it is never
// destroyed, because a global's destructor can call the API too.
template <class State>
State& global() {
  static State& state = *new State{};
  return state;
}

struct Error : std::runtime_error {
  Error(cudaError_t given, const std::string& cause) : runtime_error(cause), code(given) {}
  cudaError_t code;
};

template <class... Arguments>
[[noreturn]] void fail(cudaError_t code, fmt::format_string<const Arguments&...> cause,
                       const Arguments&... arguments) {
  throw Error(code, fmt::format(cause, arguments...));
}

template <class... Arguments>
void require(bool holds, cudaError_t code, fmt::format_string<const Arguments&...> cause,
             const Arguments&... arguments) {
  if (!holds) fail(code, cause, arguments...);
}

// The same, for the commonest code, which is cudaErrorInvalidValue.
template <class... Arguments>
void require(bool holds, fmt::format_string<const Arguments&...> cause, const Arguments&... arguments) {
  if (!holds) fail(cudaErrorInvalidValue, cause, arguments...);
}

// Follows a pointer that the program has passed.
template <class T>
T& at(T* pointer) {
  if (pointer == nullptr) fail(cudaErrorInvalidValue, "an argument is a null pointer");
  return *pointer;
}

void require_flags(unsigned long long flags, unsigned long long known);
void require_device(int device);

// For what a GPU does and the simulator does not. The refusal is printed, since a program may not check.
[[noreturn]] void refuse(const char* feature);

// For a program that nvcc would not have built, or that the simulator cannot run.
[[noreturn]] void end_program(const std::string& message);

// After a fault, the device fails every call with the same code until it is reset.
cudaError_t sticky_error();
void set_sticky_error(cudaError_t code);
void throw_sticky_error();

// True while this thread runs a stream's work, from which the API must not be called.
inline thread_local bool is_inside_work = false;

inline thread_local cudaError_t last_error = cudaSuccess;
cudaError_t record_error(const Error& error);

// For the calls that only describe the machine, and so still answer after a fault.
template <class Body>
cudaError_t answer_despite_fault(const Body& body) {
  const ApiLock lock;
  try {
    body();
    return cudaSuccess;
  } catch (const Error& error) {
    return record_error(error);
  }
}

template <class Body>
cudaError_t answer(const Body& body) {
  return answer_despite_fault([&] {
    require(!is_inside_work, cudaErrorNotPermitted, "a stream's host function must not call CUDA");
    throw_sticky_error();
    body();
  });
}

}  // namespace ladder::simulator::runtime
