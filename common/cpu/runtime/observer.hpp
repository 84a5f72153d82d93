// What the runtime tells the tracer. Only a program that `./ladder explain` runs has one.
#pragma once

#include <ladder/cpu/atomics.hpp>
#include <ladder/cpu/launch.hpp>
#include <ladder/cpu/synchronization.hpp>
#include <string>

#include "fault.hpp"
#include "pages.hpp"

namespace ladder::cpu {

// Follows the threads of one block at a time.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  // From the scheduler.
  virtual void block_begins() = 0;
  virtual void thread_resumes(unsigned thread, const GuardedPages& stack) = 0;
  virtual void thread_ends() = 0;
  virtual void barrier_opens() = 0;
  virtual void warp_meets(unsigned warp, WarpCall call, unsigned mask, unsigned arrived) = 0;
  virtual void block_ends() = 0;

  // From the thread that is running. An address that is returned replaces the one given.
  virtual void reaches_barrier() = 0;
  virtual void reads_absent_lane(unsigned lane, unsigned mask) = 0;
  virtual void fences(FenceScope scope) = 0;
  virtual void* begins_atomic(void* address, size_t bytes, AtomicCall call) = 0;
  virtual void ends_atomic() = 0;
  virtual void queues_copy(void*& to, const void*& from, size_t bytes, size_t zero_fill) = 0;
};

// One run of one of a lesson's rungs.
struct RungRun {
  std::string rung, case_name;
  size_t elements;
  size_t bytes;  // that the problem must move at least
  unsigned block;
  bool is_counted;  // or it is only searched for faults
};

class Observer {
 public:
  virtual ~Observer() = default;

  // From the runtime API.
  virtual void allocated(void* start, size_t bytes) = 0;
  virtual void freed(void* start) = 0;
  virtual void copy_refused(const void* pointer, size_t bytes) = 0;
  virtual void launch_refused(const Launch& launch, const std::string& cause) = 0;
  virtual std::optional<Fault> run(const Launch& launch, ThreadOrder order) = 0;

  // From the harness.
  virtual void name_array(const void* start, const std::string& name) = 0;
  virtual void rung_begins(const RungRun& run) = 0;
  virtual void rung_ends(const char* status, const std::string& reason) = 0;

  bool follows_launches = true;  // not those of a problem that is setting itself up
};

inline constinit Observer* observer = nullptr;

}  // namespace ladder::cpu
