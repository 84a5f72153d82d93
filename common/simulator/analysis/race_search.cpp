// Looks for data races beside a plain run. The first blocks of a launch run in the fault pass, what they
// wrote is undone, and then the launch runs as usual.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <ladder/simulator/tracing.hpp>

#include "fault_pass.hpp"
#include "runtime/observer.hpp"

namespace ladder::simulator {
namespace analysis {
namespace {

std::string describe(const Finding& race) {
  std::vector<std::string> lines;
  for (const Place& place : race.places) {
    const Sites::Entry site = report().sites.at(place.site);
    lines.push_back(fmt::format("{}:{}", std::filesystem::path(site.file).filename().string(), site.line));
  }
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return fmt::format("a{}, at {}", race.summary.substr(1), fmt::join(lines, " and "));
}

// Unoptimised code spends much of its time on its own variables. To bound that time, those accesses count
// too.
class BriefPass final : public FaultPass {
 public:
  using FaultPass::FaultPass;

  void has_accessed(Warp& warp) override {
    FaultPass::has_accessed(warp);
    count_events(2);
  }
};

class RaceSearch final : public runtime::Observer {
 public:
  explicit RaceSearch(uint64_t max_events) : max_events_(max_events) { runtime::set_observer(this); }
  ~RaceSearch() override { runtime::set_observer(nullptr); }

  Outcome run(const Launch& launch, uint32_t) override {
    const Kernel* kernel = launch.kernel->unoptimized.get();
    if (kernel && !race && events_[kernel] < max_events_ && is_users(*kernel)) search(launch, *kernel);
    return run_grid(launch);
  }

  std::optional<std::string> race;

 private:
  void search(Launch launch, const Kernel& kernel) {
    const auto pass = std::make_unique<BriefPass>(launch, agreed_writes_);
    pass->allow(max_events_ - events_[&kernel]);
    launch.kernel = &kernel;
    launch.observer = pass.get();
    try {
      run_grid(launch);
    } catch (const Pass::GivesUp&) {  // NOLINT(bugprone-empty-catch): what it has seen so far still counts
    }
    pass->undo_log().undo();
    events_[&kernel] += pass->events();
    for (const Finding& finding : pass->take_findings())
      if (finding.kind == FindingKind::race && finding.weight == Weight::fault && !race)
        race = describe(finding);
  }

  const uint64_t max_events_;
  std::map<const Kernel*, uint64_t> events_;
  std::unordered_set<Site> agreed_writes_;
};

}  // namespace
}  // namespace analysis

std::optional<std::string> find_race(const std::function<void()>& launch_and_wait, uint64_t max_events) {
  analysis::RaceSearch search(max_events);
  launch_and_wait();
  return search.race;
}

}  // namespace ladder::simulator
