// Each host thread, or worker, takes the grid's next cluster and runs it to its end. Only when all that it
// holds are waiting for other blocks does it take more, until the GPU would be full.
#include "grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <map>
#include <mutex>
#include <thread>

#include "block.hpp"
#include "observer.hpp"
#include "progress.hpp"

namespace ladder::simulator {
namespace {

using Clusters = std::vector<std::unique_ptr<Cluster>>;

// Starting a thread takes longer than many a launch does.
constexpr std::chrono::microseconds time_before_more_workers{200};

// After so many rounds that wrote nothing, a worker looks whether its warps have stopped changing at all.
constexpr unsigned quiet_rounds_before_suspicion = 64;

Fault hang(const Clusters& clusters) {
  Fault fault{FaultKind::hang, {}, {}, true};
  for (const auto& cluster : clusters)
    for (Block& block : cluster->blocks())
      for (Warp& warp : block.warps()) warp.describe_hang(fault);
  fault.message += "The kernel would never end.";
  return fault;
}

size_t fingerprint(const Clusters& clusters) {
  size_t hash = 0;
  for (const auto& cluster : clusters)
    for (Block& block : cluster->blocks())
      for (const Warp& warp : block.warps()) hash = hash * 31 + warp.fingerprint();
  return hash;
}

// Only the thread's own time counts, so that a busy machine changes no verdict.
double seconds_worked() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void stop_if_too_slow(const Clusters& clusters, double seconds) {
  const char* text = std::getenv("LADDER_BLOCK_SECONDS");
  const double stated = text ? std::strtod(text, nullptr) : 0, limit = stated > 0 ? stated : 10;
  if (seconds <= limit * static_cast<double>(clusters.size() * clusters[0]->blocks().size())) return;
  for (Block& block : clusters[0]->blocks())
    for (Warp& warp : block.warps())
      if (warp.can_run())
        warp.interrupt(FaultKind::timeout,
                       fmt::format("is still running after {:g} s, which LADDER_BLOCK_SECONDS sets", limit));
}

class Grid {
 public:
  explicit Grid(const Launch& launch)
      : launch_(launch),
        cluster_count_(launch.grid.count() / launch.cluster.count()),
        max_resident_(std::max<uint64_t>(1, launch.resident_blocks / launch.cluster.count())),
        progress_(launch.kernel->name, launch.grid.count()),
        next_(launch.first_cluster) {}

  Outcome run() {
    work(true);
    helpers_.clear();
    Outcome outcome{.printed = {},
                    .fault = fault_,
                    .next_cluster = std::min(next_.load(), cluster_count_),
                    .most_statements = most_statements_};
    for (const auto& [number, text] : printed_) outcome.printed += text;
    return outcome;
  }

 private:
  // What a worker holds. It keeps the clusters that have ended, so that their memory serves again.
  struct Worker {
    Clusters resident, spare;
    unsigned quiet_rounds = 0;
    uint64_t most_statements = 0;
    std::optional<uint64_t> stuck_since;  // the generation in which it was last found unable to move
    std::optional<double> busy_since;     // when it first read its clock after the last cluster had ended
  };

  void work(bool is_first) {
    Worker worker;
    try {
      for (unsigned round = 0;
           !has_fault_ && (!worker.resident.empty() || (next_ < launch_.end_cluster && admit(worker)));
           ++round) {
        run_round(worker);
        if (launch_.observer) continue;
        if (is_first && (round < 16 || round % 16 == 0)) look_at_clock();
        if (settings.limits_time) limit_time(worker, round);
      }
    } catch (const FaultError& error) {
      const std::lock_guard lock(mutex_);
      if (!has_fault_.exchange(true)) fault_ = error.fault;
    }
    for (const auto& cluster : worker.resident) collect_printed(*cluster);
    const std::lock_guard lock(mutex_);
    most_statements_ = std::max(most_statements_, worker.most_statements);
    --workers_;
    begin_generation();
  }

  void look_at_clock() {
    if (!launch_.kernel->unoptimized) progress_.show(ended_ * launch_.cluster.count());
    if (!helpers_.empty() || progress_.elapsed() < time_before_more_workers) return;
    const uint64_t wanted =
        std::min({uint64_t{std::thread::hardware_concurrency()}, cluster_count_, max_resident_});
    const std::lock_guard lock(mutex_);
    for (; helpers_.size() + 1 < wanted; ++workers_) helpers_.emplace_back([this] { work(false); });
  }

  // The processor's clock is slow to read, and most rounds are short.
  static void limit_time(Worker& worker, unsigned round) {
    if (worker.resident.empty() ||
        (round % 1024 != 1023 && !worker.resident[0]->activity.has_looped_for_long))
      return;
    const double now = seconds_worked();
    if (!worker.busy_since) worker.busy_since = now;
    stop_if_too_slow(worker.resident, now - *worker.busy_since);
  }

  bool admit(Worker& worker) {
    if (next_ >= cluster_count_) return false;
    const uint64_t number = resident_++ < max_resident_ ? next_++ : cluster_count_;
    if (number >= cluster_count_) {
      --resident_;
      return false;
    }
    if (worker.spare.empty()) worker.spare.push_back(std::make_unique<Cluster>(launch_));
    worker.resident.push_back(std::move(worker.spare.back()));
    worker.spare.pop_back();
    worker.resident.back()->start(number);
    worker.quiet_rounds = 0;
    return true;
  }

  // One at a time, a grid-wide barrier would take as many rounds as there are blocks.
  bool admit_as_many_again(Worker& worker) {
    const size_t before = worker.resident.size();
    while (worker.resident.size() < 2 * before && admit(worker)) {
    }
    return worker.resident.size() > before;
  }

  void run_round(Worker& worker) {
    const bool is_suspect =
        worker.quiet_rounds >= quiet_rounds_before_suspicion && worker.quiet_rounds % 16 == 0;
    const uint64_t generation = is_suspect ? generation_.load() : 0;
    const size_t before = is_suspect ? fingerprint(worker.resident) : 0;

    bool all_wait = true, is_quiet = true;
    for (auto& cluster : worker.resident) {
      cluster->give_each_warp_a_turn();
      const Activity& activity = cluster->activity;
      if (!activity.has_run) throw FaultError{hang(worker.resident)};
      all_wait &= activity.waits_for_other_blocks;
      is_quiet &= !activity.has_changed_memory && !activity.waits_for_host && !cluster->has_ended();
      if (!cluster->has_ended()) continue;
      if (launch_.observer) launch_.observer->ends(*cluster);
      for (Block& block : cluster->blocks())
        for (Warp& warp : block.warps())
          worker.most_statements = std::max(worker.most_statements, warp.statements());
      collect_printed(*cluster);
      worker.spare.push_back(std::move(cluster));
      worker.busy_since.reset();
      --resident_;
      ++ended_;
    }
    std::erase(worker.resident, nullptr);

    worker.quiet_rounds = is_quiet ? worker.quiet_rounds + 1 : 0;
    if (!is_quiet) worker.stuck_since.reset();
    if (all_wait) std::this_thread::yield();
    if (all_wait && admit_as_many_again(worker)) return;
    if (is_suspect && is_quiet && fingerprint(worker.resident) == before) note_stuck(worker, generation);
  }

  // A round that changes no register and no memory will repeat until another worker writes something. So the
  // grid hangs if every worker has had such a round since the last that moved. That span is a generation.
  void note_stuck(Worker& worker, uint64_t generation) {
    const std::lock_guard lock(mutex_);
    if (!worker.stuck_since) {
      worker.stuck_since = generation_;
      begin_generation();
    } else if (generation == generation_ && std::exchange(worker.stuck_since, generation) != generation) {
      if (++stuck_workers_ == workers_) throw FaultError{hang(worker.resident)};
    }
  }

  void begin_generation() {
    ++generation_;
    stuck_workers_ = 0;
  }

  void collect_printed(Cluster& cluster) {
    if (cluster.printed.empty()) return;
    const std::lock_guard lock(mutex_);
    printed_[cluster.number()] = std::exchange(cluster.printed, {});
  }

  const Launch& launch_;
  const uint64_t cluster_count_, max_resident_;
  Progress progress_;
  std::atomic<uint64_t> next_, resident_ = 0, ended_ = 0, generation_ = 0;
  std::atomic<bool> has_fault_ = false;

  std::mutex mutex_;  // It guards what follows.
  unsigned workers_ = 1, stuck_workers_ = 0;
  uint64_t most_statements_ = 0;
  std::optional<Fault> fault_;
  std::map<uint64_t, std::string> printed_;  // by cluster, so that the order does not depend on the workers
  std::vector<std::jthread> helpers_;
};

}  // namespace

Outcome run_grid(const Launch& launch) { return Grid(launch).run(); }

}  // namespace ladder::simulator
