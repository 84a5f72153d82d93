// Follows a program that runs with LADDER_PREDICT set to a folder. It decides which launches to sample and
// which to run whole, keeps track of the data that is missing as a result, and adds up the times.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ladder/simulator/predicting.hpp>

#include "report.hpp"
#include "runtime/scheduler.hpp"

namespace ladder::simulator {
namespace prediction {
namespace {

// After so much, a kernel is sampled only at its 2nd, 4th, 8th launch and so on. The others are like the
// last.
constexpr uint64_t sampling_effort_per_kernel = 40'000'000, least_effort_of_sample = 500'000;

constexpr double same_time_within = 1.15;
constexpr size_t most_groups_per_kernel = 64;
constexpr std::chrono::milliseconds time_between_saves{1000};

const char* folder() { return std::getenv("LADDER_PREDICT"); }

bool overlap(const Arrays& some, const Arrays& others) {
  return std::ranges::any_of(some, [&](const Allocation* array) { return others.contains(array); });
}

// What is known of one kernel from its launches so far.
struct History {
  explicit History(const Card& card) : code(card) {}

  Code code;
  uint64_t launches = 0, sampling_effort = 0;
  double whole_effort = 0;
  std::map<std::string, std::shared_ptr<const Prediction>> by_arguments;
  std::shared_ptr<const Prediction> last;
};

std::string arguments_of(const Launch& launch) {
  std::string key = fmt::format("{} {} {} {} {} {} {}", launch.grid.x, launch.grid.y, launch.grid.z,
                                launch.block.x, launch.block.y, launch.block.z, launch.dynamic_shared_bytes);
  return key.append(reinterpret_cast<const char*>(launch.parameters.data()), launch.parameters.size());
}

class ProgramObserver : public runtime::Observer {
 public:
  const Card& card() const { return order_.card; }

  void begin_section(const Labels& labels, bool runs_whole) {
    sections_.push_back({labels});
    effort_left_ = runs_whole ? order_.effort : 0;
    for (auto& [kernel, history] : histories_)
      history->launches = history->sampling_effort = history->whole_effort = 0;
    incomplete_.clear();
    recent_.clear();
    has_skipped_affordable_ = false;
  }

  Section& section() { return sections_.back(); }
  void drop_section() { sections_.pop_back(); }
  bool has_skipped_affordable() const { return has_skipped_affordable_; }

  void save() {
    write_report(std::string(folder()) + "/report.json", sections_, card());
    saved_at_ = std::chrono::steady_clock::now();
  }

  // A graph's launches were all made by earlier calls.
  uint32_t site_of_call() override { return ++calls_; }

  void task_starts(const runtime::Task& task) override {
    const std::lock_guard lock(mutex_);
    if (task.operation.launch == nullptr && task.operation.type != cudaGraphNodeTypeHost)
      follow(task.operation);
  }

  void launch_refused(const Kernel& kernel, const runtime::BadLaunch& error) override {
    const std::lock_guard lock(mutex_);
    ++group_for({.name = kernel.name,
                 .symbol = kernel.symbol,
                 .obstacle = std::string("it never runs: ") + error.what(),
                 .has_faulted = true})
          .launches;
  }

  Outcome run(const Launch& launch, uint32_t call) override {
    const std::lock_guard lock(mutex_);
    Group group{launch.kernel->name, launch.kernel->symbol,        launch.grid,
                launch.block,        launch.kernel->program->file, nullptr};
    Outcome outcome = predict_or_recall(launch, group);
    if (outcome.fault) {
      group.prediction = nullptr;
      group.obstacle =
          group.needs_missing_data ? "it faults on data that was not computed" : outcome.fault->message;
      if (group.needs_missing_data) outcome.fault.reset();
      group.has_faulted = outcome.fault.has_value();
    }
    if (group.prediction) add_launch(launch, call, group);
    Group& known = group_for(group);
    ++known.launches;
    known.cycles += group.cycles;
    known.needs_missing_data |= group.needs_missing_data;
    if (known.launches == 1 ? section().groups.size() <= most_groups_per_kernel
                            : std::chrono::steady_clock::now() - saved_at_ > time_between_saves)
      save();
    return outcome;
  }

 private:
  Outcome predict_or_recall(const Launch& launch, Group& group) {
    std::unique_ptr<History>& known = histories_[launch.kernel->program];
    if (!known) known = std::make_unique<History>(card());
    History& history = *known;
    const Occupancy occupancy = find_occupancy(launch, card());
    if (group.obstacle = obstacle_to(launch, occupancy, card()); !group.obstacle.empty()) return {};

    // No kernel may take so much that the others get nothing.
    const double allowance = std::min(effort_left_, order_.effort / 2 - history.whole_effort);
    const std::string arguments = arguments_of(launch);
    const auto same = history.by_arguments.find(arguments);
    group.prediction = same == history.by_arguments.end() ? history.last : same->second;
    const bool is_settled = same != history.by_arguments.end() && same->second->arrays.steering.empty();
    const bool is_due =
        std::has_single_bit(++history.launches) || history.sampling_effort < sampling_effort_per_kernel;
    Outcome outcome;
    bool is_whole = false;
    double effort = 0;
    if (!group.prediction || (is_due && !is_settled)) {
      const unsigned resident = resident_blocks(launch, occupancy, card());
      const uint64_t wave = std::min(resident * static_cast<uint64_t>(card().sms), launch.grid.count());
      Sample sample(launch, history.code, resident, wave, allowance);
      history.sampling_effort += sample.effort() + least_effort_of_sample;
      is_whole = sample.is_whole;
      outcome = std::move(sample.outcome);
      if (outcome.fault) {
        group.needs_missing_data = overlap(sample.arrays().steering, incomplete_);
        note_arrays(sample.arrays(), false);
        return outcome;
      }
      group.prediction =
          std::make_shared<Prediction>(predict(launch, sample, occupancy, history.code, card()));
      history.by_arguments[arguments] = history.last = group.prediction;
      effort = group.prediction->effort;
    } else {
      effort = group.prediction->effort * growth(launch, *group.prediction) + least_effort_of_launch;
      is_whole = effort <= allowance;
      if (is_whole) outcome = run_grid(launch);
    }
    if (is_whole) {
      history.whole_effort += effort;
      effort_left_ -= effort;
    }
    has_skipped_affordable_ |= !is_whole && effort <= order_.effort / 2;
    group.needs_missing_data = overlap(group.prediction->arrays.steering, incomplete_);
    note_arrays(group.prediction->arrays, is_whole);
    return outcome;
  }

  static constexpr double least_effort_of_launch = 2000;

  static double growth(const Launch& launch, const Prediction& earlier) {
    return static_cast<double>(launch.grid.count()) / static_cast<double>(earlier.blocks);
  }

  void note_arrays(const ArraysUsed& arrays, bool is_whole) {
    if (is_whole && !overlap(arrays.read, incomplete_)) return;
    for (const Allocation* array : arrays.written) {
      incomplete_.insert(array);
      section().host_has_missing_data |= array->kind != MemoryKind::device;
    }
  }

  // In a sequence, a launch finds in L2 what the last two left there.
  void add_launch(const Launch& launch, uint32_t call, Group& group) {
    const Prediction& prediction = *group.prediction;
    const double waves = static_cast<double>(divide_up(launch.grid.count(), static_cast<size_t>(card().sms)));
    const auto resident = static_cast<double>(prediction.occupancy.blocks);
    const double scale =
        std::max(waves, resident) / std::max(static_cast<double>(prediction.blocks_per_sm), resident);
    group.cycles = scale * prediction.timing.cycles;
    const bool is_warm = overlap(prediction.arrays.read, recent_);
    add_time((is_warm ? scale * prediction.warm_cycles : group.cycles) / card().clock_ghz, call);
    recent_ = prediction.arrays.read;
    recent_.insert(prediction.arrays.written.begin(), prediction.arrays.written.end());
  }

  void add_time(double nanoseconds, uint32_t call) {
    const bool is_from_graph = call + 1 < calls_ && call <= last_call_;
    last_call_ = std::max(last_call_, call);
    double& total = section().nanoseconds;
    total += total == 0
                 ? nanoseconds + card().launch_ns
                 : std::max(nanoseconds + card().launch_gap_ns,
                            is_from_graph || total < card().launch_call_ns ? 0 : card().launch_call_ns);
  }

  // A copy, a fill, or a library's call.
  void follow(const runtime::Operation& operation) {
    const Work& work = *operation.work;
    const auto array_of = [](const Range& range) { return memory::find(address_of(range.start)); };
    const auto is_on_device = [&](const Range& range) {
      return array_of(range) && array_of(range)->kind <= MemoryKind::constant;
    };
    const bool reads_missing = std::ranges::any_of(
        work.reads, [&](const Range& range) { return incomplete_.contains(array_of(range)); });
    section().host_has_missing_data |= reads_missing && std::ranges::none_of(work.writes, is_on_device);
    for (const Range& range : work.writes) {
      const Allocation* array = array_of(range);
      if (array && reads_missing) incomplete_.insert(array);
      if (array && !reads_missing && range.bytes == array->bytes) incomplete_.erase(array);
    }

    const bool is_copy = operation.type == cudaGraphNodeTypeMemcpy;
    if (!is_copy && operation.type != cudaGraphNodeTypeMemset) {
      if (!work.writes.empty()) section().library_calls.insert(work.name);
      return;
    }
    double bytes = 0;
    int sides_on_device = 0;
    for (const auto* ranges : {&work.reads, &work.writes}) {
      for (const Range& range : *ranges) {
        if (!is_on_device(range)) continue;
        bytes += static_cast<double>(range.bytes);
        ++sides_on_device;
      }
    }
    const bool crosses_bus = is_copy && sides_on_device < 2;
    const double dram_gbps = card().dram_gbps * (is_copy ? card().dram_copy_share : card().dram_read_share);
    add_time(
        crosses_bus ? bytes / card().pcie_gbps + card().launch_ns + card().launch_call_ns : bytes / dram_gbps,
        operation.site);
  }

  // Past a limit, a kernel's launches join the group that is nearest in time, whatever their shape.
  Group& group_for(const Group& launch) {
    std::vector<Group>& groups = section().groups;
    Group* nearest = nullptr;
    double least_ratio = INFINITY;
    size_t count = 0;
    for (Group& group : groups) {
      if (group.symbol != launch.symbol || group.obstacle != launch.obstacle) continue;
      if (!group.prediction) return group;
      const double of_one = group.cycles / static_cast<double>(group.launches),
                   fixed = card().launch_ns * card().clock_ghz;
      const double ratio =
          (std::max(of_one, launch.cycles) + fixed) / (std::min(of_one, launch.cycles) + fixed);
      if (ratio <= same_time_within && group.grid == launch.grid && group.block == launch.block) return group;
      if (ratio < least_ratio) std::tie(nearest, least_ratio) = std::pair(&group, ratio);
      ++count;
    }
    if (nearest && count >= most_groups_per_kernel) return *nearest;
    Group& added = groups.emplace_back(launch);
    added.cycles = 0;
    return added;
  }

  std::mutex mutex_;
  const Order order_ = read_order(std::string(folder()) + "/order.json");
  std::vector<Section> sections_;
  std::map<std::shared_ptr<const Program>, std::unique_ptr<History>> histories_;
  Arrays incomplete_, recent_;
  double effort_left_ = 0;
  bool has_skipped_affordable_ = false;
  std::atomic<uint32_t> calls_ = 0;
  uint32_t last_call_ = 0;
  std::chrono::steady_clock::time_point saved_at_{};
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
    if (!program.section().needs_missing_data() || !program.has_skipped_affordable()) break;
  }
  program.save();
}

}  // namespace ladder::simulator
