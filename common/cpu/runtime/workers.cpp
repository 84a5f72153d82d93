#include "workers.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <ladder/cpu/keywords.hpp>
#include <mutex>
#include <thread>
#include <utility>

#include "signals.hpp"

namespace ladder::cpu {
namespace {

// Each may map 1,024 guarded stacks, and Linux allows a process about 65,000 mappings.
constexpr unsigned max_workers = 16;
constexpr std::chrono::milliseconds tick{50};

double block_limit_seconds() {
  const char* setting = std::getenv("LADDER_BLOCK_SECONDS");
  const double seconds = setting ? std::strtod(setting, nullptr) : 0;
  return seconds > 0 ? seconds : 10;
}

uint3 block_at(uint64_t number, dim3 grid) {
  return make_uint3(number % grid.x, number / grid.x % grid.y, number / grid.x / grid.y);
}

class Pool {
 public:
  Pool() : workers_(std::clamp(std::thread::hardware_concurrency(), 2u, max_workers)) {
    for (Worker& worker : workers_) worker.thread = std::thread([this, &worker] { serve(worker); });
  }

  double first_workers_seconds() { return workers_[0].seconds_worked(); }  // it takes part in every launch

  std::optional<Fault> run(const Launch& launch, ThreadOrder order, Stretch& stretch) {
    const std::scoped_lock one_launch_at_a_time(launch_mutex_);
    const KernelSignalHandlers handlers;
    std::unique_lock lock(mutex_);
    launch_ = &launch;
    order_ = order;
    stretch_ = &stretch;
    next_block_ = stretch.next;
    cancelled_ = false;
    fault_.reset();
    busy_count_ =
        std::min<uint64_t>(stretch.block_observer ? 1 : workers_.size(), stretch.end - stretch.next);
    for (size_t i = 0; i < busy_count_; ++i) {
      workers_[i].busy = true;
      workers_[i].block_at_last_tick.reset();
      workers_[i].wake.notify_one();
    }
    while (!finished_.wait_for(lock, tick, [this] { return busy_count_ == 0; })) watch(lock);
    stretch.next = std::min<uint64_t>(next_block_, stretch.end);
    return fault_;
  }

 private:
  struct alignas(64) Worker {
    std::thread thread;
    std::condition_variable wake;
    bool busy = false;
    std::atomic<uint64_t> block = 0;
    std::optional<uint64_t> block_at_last_tick;
    double block_seen_at = 0;

    // Processor time, so that neither a breakpoint nor a busy machine makes a block seem endless.
    double seconds_worked() {
      clockid_t clock{};
      timespec time{};
      pthread_getcpuclockid(thread.native_handle(), &clock);
      clock_gettime(clock, &time);
      return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
    }
  };

  void serve(Worker& worker) {
    install_signal_stack();
    const auto runner = std::make_unique<BlockRunner>();
    std::unique_lock lock(mutex_);
    while (true) {
      worker.wake.wait(lock, [&] { return worker.busy; });
      lock.unlock();
      std::optional<Fault> fault;
      while (!fault && !cancelled_ && !(stretch_->has_had_enough && stretch_->has_had_enough())) {
        const uint64_t block = next_block_++;
        if (block >= stretch_->end) break;
        worker.block.store(block, std::memory_order_relaxed);
        fault = runner->run(*launch_, block_at(block, launch_->configuration.grid), order_, cancelled_,
                            stretch_->block_observer);
      }
      lock.lock();
      if (fault) cancel(*fault);
      if (fault_ && is_same(fault_->block, blockIdx)) fault_->site = last_site;
      worker.busy = false;
      if (--busy_count_ == 0) finished_.notify_one();
    }
  }

  void cancel(const Fault& fault) {
    if (!fault_) fault_ = fault;
    cancelled_ = true;
  }

  void watch(std::unique_lock<std::mutex>& lock) {
    for (Worker& worker : workers_) {
      if (!worker.busy) continue;
      const uint64_t block = worker.block;
      const double now = worker.seconds_worked();
      if (std::exchange(worker.block_at_last_tick, block) != block) worker.block_seen_at = now;
      if (now - worker.block_seen_at > block_limit_seconds()) {
        cancel({cudaErrorLaunchTimeout,
                "it does not end: an endless loop, or a wait for a block that has not started "
                "(LADDER_BLOCK_SECONDS sets how long a block may take)",
                block_at(block, launch_->configuration.grid)});
      }
    }
    if (cancelled_) stop_workers(lock);
  }

  void stop_workers(std::unique_lock<std::mutex>& lock) {
    flockfile(stdout);  // or a thread might be abandoned inside printf, holding this lock for ever
    do {
      for (Worker& worker : workers_) {
        if (worker.busy) interrupt_kernel(worker.thread.native_handle());
      }
    } while (!finished_.wait_for(lock, tick, [this] { return busy_count_ == 0; }));
    funlockfile(stdout);
  }

  std::mutex launch_mutex_, mutex_;
  std::condition_variable finished_;
  const Launch* launch_ = nullptr;
  ThreadOrder order_ = ThreadOrder::ascending;
  const Stretch* stretch_ = nullptr;
  size_t busy_count_ = 0;
  std::atomic<uint64_t> next_block_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::optional<Fault> fault_;
  std::vector<Worker> workers_;  // last, since its threads use the rest
};

Pool& pool() {
  static Pool& only = *new Pool;  // never destroyed: its threads end with the process
  return only;
}

}  // namespace

double kernel_seconds() { return pool().first_workers_seconds(); }

uint64_t count_blocks(const Launch& launch) {
  const dim3 grid = launch.configuration.grid;
  return uint64_t{grid.x} * grid.y * grid.z;
}

std::optional<Fault> run_on_workers(const Launch& launch, ThreadOrder order, Stretch& stretch) {
  return pool().run(launch, order, stretch);
}

}  // namespace ladder::cpu
