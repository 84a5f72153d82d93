// What an analysis can watch of the host's side of a program. A plain run has no observer.
#pragma once

#include "api_call.hpp"
#include "machine/grid.hpp"
#include "queue.hpp"
#include "vector_clock.hpp"

namespace ladder::simulator::runtime {

struct Task;

// A range that no live allocation holds.
struct BadRange : Error {
  BadRange(const std::string& cause, Range given)
      : Error(cudaErrorInvalidValue, cause), range(std::move(given)) {}
  Range range;
};

enum class LaunchLimit : uint8_t {
  empty_grid,
  grid_width,
  grid_height,
  block_size,
  launch_bounds,
  shared_memory,
  local_memory,
  registers,
  cluster,
  cooperative
};

// A launch that breaks a limit. Its cause speaks of the kernel as "it".
struct BadLaunch : Error {
  BadLaunch(const Error& error, LaunchLimit broken) : Error(error), limit(broken) {}
  LaunchLimit limit;
};

// Each call is made with the runtime's lock, except for the last two.
class Observer {
 public:
  virtual ~Observer() = default;

  // A number for the place in the program that has called the API.
  virtual uint32_t site_of_call() { return 0; }

  virtual void copy_refused(const Error&) {}
  virtual void launch_refused(const Kernel&, const BadLaunch&) {}
  virtual void graph_refused(const Error&) {}

  virtual void task_queued(const Task&) {}
  virtual void task_starts(const Task&) {}
  virtual void task_ended(const Task&) {}

  // The program goes on after some tasks may have run. `awaited` is all that it knows to have ended.
  virtual void host_resumes(const VectorClock& /*awaited*/) {}

  // Runs the kernel of the task that this thread has started, in place of `run_grid`.
  virtual Outcome run(const Launch& launch, uint32_t site) = 0;

  // The handler of SIGSEGV calls this. It returns true if the access will succeed when it is made again.
  virtual bool host_faulted(Address, void* /*signal_context*/) { return false; }
};

inline Observer* observer = nullptr;

inline void set_observer(Observer* next) {
  const ApiLock lock;
  observer = next;
}

inline uint32_t site_of_call() { return observer != nullptr ? observer->site_of_call() : 0; }

// Like `answer`, for a copy or a memset.
template <class Body>
cudaError_t answer_copy(const Body& body) {
  return answer([&] {
    try {
      body();
    } catch (const Error& error) {
      const bool is_bad_argument =
          error.code == cudaErrorInvalidValue || error.code == cudaErrorInvalidSymbol ||
          error.code == cudaErrorInvalidPitchValue || error.code == cudaErrorInvalidMemcpyDirection;
      if (observer != nullptr && is_bad_argument) observer->copy_refused(error);
      throw;
    }
  });
}

}  // namespace ladder::simulator::runtime
