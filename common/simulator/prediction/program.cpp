// Follows a program that runs with LADDER_PREDICT set to a folder, and predicts each of its launches.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ladder/simulator/predicting.hpp>

#include "history.hpp"
#include "report.hpp"
#include "runtime/scheduler.hpp"

namespace ladder::simulator {
namespace prediction {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double effort_per_second = 1.5e8;  // on two cores
constexpr std::chrono::milliseconds time_between_saves{500};

const char* folder() { return std::getenv("LADDER_PREDICT"); }

class ProgramObserver : public runtime::Observer {
 public:
  const Card& card() const { return order_.card; }
  Section& section() { return sections_.back(); }

  void begin_section(const Labels& labels, bool runs_whole) {
    sections_.push_back({labels});
    for (auto& [kernel, history] : histories_) history.begin_section();
    seconds_left_ = runs_whole ? order_.seconds : 0;
    seconds_by_kernel_.clear();
    skipped_effort_ = 0;
  }

  void drop_section() { sections_.pop_back(); }
  bool could_have_run_whole() const { return skipped_effort_ <= order_.seconds * effort_per_second; }

  void save() {
    write_report(std::string(folder()) + "/report.json", sections_, card());
    saved_at_ = Clock::now();
  }

  // The calls are numbered. A launch that is queued by a later call than the one that made it is a graph's.
  uint32_t site_of_call() override { return ++calls_; }

  void task_queued(const runtime::Task& task) override {
    const std::lock_guard lock(mutex_);
    section().critical_path.add(task);
    if (task.operation.launch != nullptr && task.operation.site != calls_)
      in_graphs_.insert(task.operation.site);
  }

  void task_starts(const runtime::Task& task) override {
    const runtime::Operation& operation = task.operation;
    if (operation.launch != nullptr) return;
    const std::lock_guard lock(mutex_);
    section().missing_data.note_work(*operation.work);
    if (operation.type == cudaGraphNodeTypeMemcpy || operation.type == cudaGraphNodeTypeMemset)
      section().add_transfer(*operation.work, operation.type == cudaGraphNodeTypeMemcpy, card());
    else if (!operation.work->writes.empty())
      section().library_calls.insert(operation.work->name);
  }

  void launch_refused(const Kernel& kernel, const runtime::BadLaunch& error) override {
    const std::lock_guard lock(mutex_);
    const std::string obstacle = std::string("it never runs, because ") + error.what();
    section().add_launch(
        {.name = kernel.name, .symbol = kernel.symbol, .obstacle = obstacle, .has_faulted = true}, false,
        card());
  }

  Outcome run(const Launch& launch, uint32_t call) override {
    const Kernel& kernel = *launch.kernel;
    const Occupancy occupancy = find_occupancy(launch, card());
    Group group{kernel.name, kernel.symbol, launch.grid, launch.block, kernel.program->file};
    group.obstacle = obstacle_to(launch, occupancy, card());
    LaunchResult result =
        group.obstacle.empty() ? predict_within_allowance(launch, occupancy) : LaunchResult{};

    const std::lock_guard lock(mutex_);
    group.assumed_launches = result.is_assumed ? 1 : 0;
    group.needs_missing_data = section().missing_data.steers(result.arrays);
    section().missing_data.note_launch(result.arrays, result.is_whole);
    if (!result.outcome.fault) {
      group.prediction = result.prediction;
    } else if (group.needs_missing_data) {
      group.obstacle = "it faults on data that was not computed";
      result.outcome.fault.reset();
    } else {
      group.obstacle = result.outcome.fault->message;
      group.has_faulted = true;
    }
    const bool is_new = std::ranges::count(section().groups, kernel.symbol, &Group::symbol) == 0;
    section().add_launch(std::move(group), in_graphs_.contains(call), card());
    if (is_new || Clock::now() - saved_at_ > time_between_saves)
      save();  // The program may be stopped, or crash.
    return result.outcome;
  }

 private:
  // No kernel may take so much of the time that the others get none.
  LaunchResult predict_within_allowance(const Launch& launch, const Occupancy& occupancy) {
    double& used = seconds_by_kernel_[launch.kernel];
    const double allowance = effort_per_second * std::min(seconds_left_, order_.seconds / 2 - used);
    History& history =
        histories_.try_emplace(launch.kernel->program, card(), effort_per_second * order_.sampling_seconds)
            .first->second;
    const Clock::time_point start = Clock::now();
    LaunchResult result = history.predict_launch(launch, occupancy, allowance);
    const double seconds = result.is_whole ? std::chrono::duration<double>(Clock::now() - start).count() : 0;
    used += seconds;
    seconds_left_ -= seconds;
    skipped_effort_ += result.is_whole ? 0 : result.effort;
    return result;
  }

  const Order order_ = read_order(std::string(folder()) + "/order.json");

  // Launches run one at a time, so these need no lock.
  std::map<std::shared_ptr<const Program>, History> histories_;
  std::map<const Kernel*, double> seconds_by_kernel_;
  double seconds_left_ = 0, skipped_effort_ = 0;

  std::mutex mutex_;  // It guards what follows.
  std::vector<Section> sections_;
  Clock::time_point saved_at_{};
  std::set<uint32_t> in_graphs_;
  std::atomic<uint32_t> calls_ = 0;
};

ProgramObserver& program() { return runtime::global<ProgramObserver>(); }

// This runs before the constructors of the program's globals, so the report is saved after their destructors.
[[gnu::constructor(101)]] void install_observer() {
  if (!is_predicting()) return;
  settings.purpose = Purpose::predicting;
  settings.multiprocessors = static_cast<unsigned>(program().card().sms);
  program().begin_section({}, true);
  runtime::set_observer(&program());
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::atexit([] { program().save(); });
}

}  // namespace
}  // namespace prediction

bool is_predicting() { return prediction::folder() != nullptr; }

// Running every block is slow, so it is left for a second try, when the first turns out to need the results.
void predict_section(const Labels& labels, const std::function<Labels()>& launch_and_wait) {
  prediction::ProgramObserver& program = prediction::program();
  for (const bool runs_whole : {false, true}) {
    if (runs_whole) program.drop_section();
    program.begin_section(labels, runs_whole);
    runtime::set_observer(&program);
    Labels outcome = launch_and_wait();
    runtime::set_observer(nullptr);
    program.section().labels.merge(outcome);
    if (!program.section().needs_missing_data() || !program.could_have_run_whole()) break;
  }
  program.save();
}

}  // namespace ladder::simulator
