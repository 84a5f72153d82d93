#include "scheduler.hpp"

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <ladder/simulator/settings.hpp>
#include <list>
#include <thread>
#include <utility>

#include "api_call.hpp"
#include "pointers.hpp"

namespace ladder::simulator::runtime {
namespace {

using Duration = Time::duration;

// How long work waits for the host before it starts by itself, and how long a query waits for work.
constexpr std::chrono::milliseconds patience{250};
constexpr size_t max_backlog = 1024;

Time now() { return Time::clock::now(); }

struct Printed {
  std::mutex mutex;
  std::string text;
};

// Runs work without the lock, and returns its fault.
std::optional<Error> execute(const Work& work) {
  if (sticky_error() != cudaSuccess && !work.runs_after_fault) return {};
  try {
    require_reachable(work);
    if (work.run) work.run();
    return {};
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    return Error(cudaErrorLaunchFailure, error.what());
  }
}

void report_first(const Error& fault) {
  if (sticky_error() != cudaSuccess) return;
  set_sticky_error(fault.code);
  flush_printed();
  std::fflush(stdout);
  const std::string_view message = fault.what();
  fmt::print(stderr, "{}{}", message, message.ends_with('\n') ? "" : "\n");
}

class Scheduler {
 public:
  VectorClock submit(Operation operation, VectorClock clock, Timestamp timestamp) {
    // The task continues the first chain whose end it waits for, or else it begins a new one.
    clock.join(awaited_);
    const bool is_instant = !operation.work && is_done(clock);
    size_t chain = 0;
    while (clock[chain] < submitted_[chain]) ++chain;
    clock.advance(chain);
    submitted_.advance(chain);
    Task task{std::move(operation), clock, chain, std::move(timestamp)};
    if (observer != nullptr) observer->task_queued(task);

    // An event with nothing before it happens at once, so that a pair of them can time the host too.
    if (is_instant) {
      ended_.advance(chain);
      *task.timestamp = now();
      return clock;
    }
    queue_.push_back({std::move(task), now(), host_time() + patience});
    wake_background(false);
    return clock;
  }

  const VectorClock& submitted() const { return submitted_; }

  // The waiting thread runs the work itself, so a debugger shows which call a kernel ran under.
  void run(const VectorClock& tasks) {
    const Waiting waiting(*this);
    while (!is_done(tasks))
      if (!run_one_of(tasks)) task_ended_.wait(api_mutex);
  }

  // The background thread runs the work, because a kernel may itself be waiting for the thread that asks.
  bool poll(const VectorClock& tasks) {
    if (is_done(tasks)) return true;
    const Waiting waiting(*this);
    polled_.join(tasks);
    wake_background(true);
    return task_ended_.wait_for(api_mutex, patience, [&] { return is_done(tasks); });
  }

  void tell_host(const VectorClock& tasks) {
    awaited_.join(tasks);
    tell_observer();
    flush_printed();
    throw_sticky_error();
  }

  void limit_backlog() {
    if (queue_.size() <= max_backlog) return;
    while (queue_.size() > max_backlog) run(VectorClock(queue_.front().clock));
    tell_observer();
  }

 private:
  struct QueuedTask : Task {
    Time earliest_start;
    Time due;  // by `host_time`
    bool is_running = false;
  };

  struct Waiting {
    explicit Waiting(Scheduler& owner) : scheduler(owner) {
      if (scheduler.waiters_++ == 0) scheduler.wait_start_ = now();
    }
    ~Waiting() {
      if (--scheduler.waiters_ == 0) scheduler.time_waited_ += now() - scheduler.wait_start_;
    }
    Scheduler& scheduler;
  };

  void tell_observer() const {
    if (observer != nullptr) observer->host_resumes(awaited_);
  }

  // This clock stops while the host waits, so a slow kernel in one stream does not start another stream.
  Time host_time() const { return (waiters_ > 0 ? wait_start_ : now()) - time_waited_; }

  bool is_done(const VectorClock& tasks) const { return ended_.includes(tasks); }

  bool can_start(const QueuedTask& task) const {
    for (size_t chain = 0; chain < task.clock.chains(); ++chain)
      if (ended_[chain] + (chain == task.chain) < task.clock[chain]) return false;
    return !task.is_running;
  }

  // Runs one of the tasks that can start. There is none if all wait for what other threads are running.
  bool run_one_of(const VectorClock& tasks) {
    auto chosen = queue_.end();
    for (auto task = queue_.begin(); task != queue_.end(); ++task) {
      if (!task->is_in(tasks) || !can_start(*task)) continue;
      chosen = task;
      if (!settings.runs_newest_work_first) break;
    }
    if (chosen == queue_.end()) return false;
    run_task(chosen);
    return true;
  }

  void run_task(std::list<QueuedTask>::iterator task) {
    const Time start = now();
    if (const auto& work = task->operation.work) {
      if (observer != nullptr) observer->task_starts(*task);
      task->is_running = is_inside_work = true;
      api_mutex.unlock();
      const std::optional<Error> fault = execute(*work);
      api_mutex.lock();
      is_inside_work = false;
      if (fault) report_first(*fault);
      if (observer != nullptr) observer->task_ended(*task);
    }

    const Time end = task->earliest_start + (now() - start);
    if (task->timestamp) *task->timestamp = end;
    for (QueuedTask& later : queue_)
      if (task->is_in(later.clock)) later.earliest_start = std::max(later.earliest_start, end);
    ended_.advance(task->chain);
    queue_.erase(task);
    task_ended_.notify_all();
  }

  void wake_background(bool is_urgent) {
    if (!std::exchange(has_background_, true)) {
      std::thread([this] { run_in_background(); }).detach();
      std::atexit([] {
        const ApiLock lock;
        drain();
      });
    }
    if (std::exchange(is_background_idle_, false) || is_urgent) work_arrived_.notify_one();
  }

  [[noreturn]] void run_in_background() {
    const std::lock_guard lock(api_mutex);
    while (true) {
      if (run_one_of(polled_)) continue;
      if (queue_.empty()) {
        is_background_idle_ = true;
        work_arrived_.wait(api_mutex);
      } else if (waiters_ > 0) {
        work_arrived_.wait_for(api_mutex, patience);
      } else if (const Duration left = queue_.front().due - host_time(); left > Duration::zero()) {
        work_arrived_.wait_for(api_mutex, left);
      } else {
        run_task(queue_.begin());
        if (queue_.empty()) tell_observer();
      }
    }
  }

  std::list<QueuedTask> queue_;  // in the order of submission, in which every task follows what it waits for
  VectorClock submitted_, ended_, awaited_, polled_;
  std::condition_variable_any task_ended_, work_arrived_;

  unsigned waiters_ = 0;
  Time wait_start_;
  Duration time_waited_{};
  bool has_background_ = false, is_background_idle_ = false;
};

Scheduler& scheduler() { return global<Scheduler>(); }

std::string take_printed() {
  auto& printed = global<Printed>();
  const std::lock_guard lock(printed.mutex);
  return std::exchange(printed.text, {});
}

}  // namespace

VectorClock submit(Operation operation, VectorClock after, Timestamp timestamp) {
  return scheduler().submit(std::move(operation), std::move(after), std::move(timestamp));
}

VectorClock all_submitted() { return scheduler().submitted(); }

void wait_until_done(const VectorClock& tasks) {
  scheduler().run(tasks);
  scheduler().tell_host(tasks);
}

void query(const VectorClock& tasks) {
  require(scheduler().poll(tasks), cudaErrorNotReady, "the work is still running");
  scheduler().tell_host(tasks);
}

void limit_backlog() {
  scheduler().limit_backlog();
  throw_sticky_error();
}

void drain() {
  // A host function that calls `exit` would wait for itself.
  if (is_inside_work) return;
  scheduler().run(all_submitted());
  const std::string text = take_printed();
  if (text.empty()) return;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  fmt::print(stderr,
             "The program did not wait for its last kernels, so a GPU might not show what they printed. Call "
             "cudaDeviceSynchronize() before it ends.\n");
}

void hold_printed(std::string_view text) {
  auto& printed = global<Printed>();
  const std::lock_guard lock(printed.mutex);
  printed.text += text;
}

void flush_printed() {
  const std::string text = take_printed();
  std::fwrite(text.data(), 1, text.size(), stdout);
}

}  // namespace ladder::simulator::runtime
