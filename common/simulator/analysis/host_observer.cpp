// Connects the analyses to the runtime, in a program that runs with LADDER_TRACE set.
#include <execinfo.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "host_findings.hpp"
#include "host_races.hpp"
#include "host_timers.hpp"
#include "tracer.hpp"

namespace ladder::simulator {
namespace analysis {
namespace {

using runtime::Task;

void* faulting_instruction(void* signal_context) {
  const auto& machine = static_cast<ucontext_t*>(signal_context)->uc_mcontext;
#ifdef __x86_64__
  return pointer_to(machine.gregs[REG_RIP]);
#else
  return pointer_to(machine.pc);
#endif
}

// In a backtrace from a signal's handler, the faulting instruction is followed by return addresses.
Site site_of_fault(void* signal_context) {
  std::array<void*, 32> frames{};
  const auto end = frames.begin() + backtrace(frames.data(), frames.size());
  std::vector<void*> instructions{faulting_instruction(signal_context)};
  const auto faulting = std::find(frames.begin(), end, instructions[0]);
  if (faulting != end)
    for (void* return_address : std::span(faulting + 1, end))
      instructions.push_back(static_cast<char*>(return_address) - 1);
  return report().sites.on_host(instructions);
}

class HostObserver : public runtime::Observer {
 public:
  uint32_t site_of_call() override { return report().sites.of_this_call(); }

  void copy_refused(const runtime::Error& error) override { report_refused_copy(error); }

  void launch_refused(const Kernel& kernel, const runtime::BadLaunch& error) override {
    report_refused_launch(kernel, error);
  }

  void graph_refused(const runtime::Error& error) override { report_refused_graph(error); }

  void task_queued(const Task& task) override {
    if (task.operation.launch != nullptr) note_idle_lanes(*task.operation.launch, task.operation.site);
    report().add_task(task);
    timers::task_queued(task);
    host_races().task_queued(task);
  }

  void task_starts(const Task& task) override {
    timers::task_starts();
    host_races().task_starts(task);
    if (task.operation.type == cudaGraphNodeTypeMemcpy && runtime::sticky_error() == cudaSuccess)
      note_unwritten_copied_back(task.operation);
  }

  void task_ended(const Task& task) override {
    std::vector<Footprint> of_kernel;
    {
      const std::lock_guard lock(mutex_);
      if (auto entry = touched_.extract(std::this_thread::get_id())) of_kernel = std::move(entry.mapped());
    }
    host_races().task_ended(task, of_kernel);
  }

  void host_resumes(const runtime::VectorClock& awaited) override { host_races().host_resumes(awaited); }

  Outcome run(const Launch& launch, uint32_t site) override {
    Outcome outcome = trace_launch(launch, site);
    const std::lock_guard lock(mutex_);
    touched_[std::this_thread::get_id()] = std::move(outcome.touched);
    return outcome;
  }

  bool host_faulted(Address address, void* signal_context) override {
    const Allocation* allocation = memory::find(address);
    if (allocation == nullptr) return false;
    const Site site = site_of_fault(signal_context);
    // A jump into data would fault for ever.
    if (PageGuard::can_guard(*allocation) && faulting_instruction(signal_context) != pointer_to(address)) {
      host_races().host_faulted(*allocation, address, site);
      return true;
    }
    report_host_crash(*allocation, address, site);
    return false;
  }

 private:
  std::mutex mutex_;
  std::map<std::thread::id, std::vector<Footprint>> touched_;  // by the kernel that each thread has just run
};

// This runs before the constructors of the program's globals, so the report is saved after their destructors.
[[gnu::constructor(101)]] void install_observer() {
  if (!is_traced()) return;
  settings.purpose = Purpose::counting;
  settings.limits_time = true;
  resume_tracing();
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // The program may be stopped, and its last lines are wanted.
  std::atexit([] { report().save(); });
}

}  // namespace
}  // namespace analysis

bool is_traced() { return std::getenv("LADDER_TRACE") != nullptr; }
void pause_tracing() { runtime::set_observer(nullptr); }
void resume_tracing() { runtime::set_observer(&runtime::global<analysis::HostObserver>()); }

}  // namespace ladder::simulator
