// A traced block runs twice. The optimised code goes first and is counted, and what it wrote is undone. Then
// the unoptimised code runs, and is searched for faults. Blocks are traced from the first on, while an
// allowance lasts. Of the rest a few are, evenly spread and ending with the last, which is the likeliest to
// overhang. The others run as they do in a plain run, so the program gets all its results.
#include "tracer.hpp"

#include <chrono>

#include "counting_pass.hpp"
#include "fault_pass.hpp"

namespace ladder::simulator::analysis {
namespace {

// These are in events, of which a second traces some 10 million.
constexpr uint64_t kernel_allowance = 12'000'000, small_allowance = 1'000'000,
                   program_allowance = 5 * kernel_allowance;
constexpr uint64_t most_samples = 16;
constexpr std::chrono::milliseconds time_between_saves{500};

// What outlasts a launch.
struct History {
  size_t section = 0;  // The counts of events start again in each section of the report.
  std::map<std::string, uint64_t> events_by_kernel;
  uint64_t events = 0;
  std::unordered_set<Site> agreed_writes;
  std::vector<Finding>
      strays;  // They wait for the traced blocks' findings, which say more of the same lines.
  size_t saved_size = 0;
  std::chrono::steady_clock::time_point saved_at{};
};

History& history() {
  static History& the_history = *new History;  // Kernels may run while the program exits.
  return the_history;
}

Finding describe(const Fault& fault, Site launch_site) {
  Finding finding{FindingKind::launch,
                  "A kernel that stops",
                  {},
                  "A GPU aborts the launch, and every later CUDA call fails."};
  if (fault.is_deadlock) {
    finding = {FindingKind::barrier,
               "Threads that wait for each other",
               {},
               "Every thread that a barrier or a warp operation expects must come to it before it waits for "
               "anything else."};
  } else if (fault.kind == FaultKind::hang || fault.kind == FaultKind::timeout) {
    finding.summary = "A kernel that does not end";
    finding.cure = "Check that the loop's variable moves towards its bound, for every thread.";
  } else if (fault.kind == FaultKind::illegal_address) {
    finding.kind = FindingKind::out_of_bounds;
  } else if (fault.kind == FaultKind::misaligned_address) {
    finding.kind = FindingKind::misaligned;
  }
  for (const Fault::Place& place : fault.places)
    finding.places.push_back(
        {place.line == 0 ? launch_site : report().sites.add(place.file, place.line, 0), place.action});
  return finding;
}

// This one is in a block that was not traced.
void report_stray(const Fault& stray, const Kernel& kernel) {
  Finding finding = describe(stray, 0);
  finding.summary = "Out of bounds";
  finding.cure =
      "Check the index against the array's size. A GPU may not notice, and read or write something else.";
  finding.kernel = kernel.symbol;
  history().strays.push_back(std::move(finding));
}

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one at a time
class Tracer {
 public:
  Tracer(const Launch& launch, uint64_t allowance)
      : launch_(launch), clusters_(launch.grid.count() / launch.cluster.count()), allowance_(allowance) {}

  Outcome run() {
    uint64_t traced = 0;
    for (; is_unfinished() && faults_.events() < allowance_ && !has_given_up_; ++traced) trace_next();
    if (traced != 0 && !has_given_up_) {
      const uint64_t affordable =
          std::clamp<uint64_t>(allowance_ / 2 * traced / (faults_.events() + 1), 1, most_samples);
      for (uint64_t samples = std::min(affordable, clusters_ - next()); samples > 0 && is_unfinished();
           --samples) {
        run_plainly(next() + std::max<uint64_t>((clusters_ - next()) / samples, 1) - 1);
        if (is_unfinished()) trace_next();
      }
    }
    run_plainly(clusters_);

    KernelCounts counts = counts_.finish();
    counts.launches = 1;
    counts.traced_blocks = traced_clusters_ * launch_.cluster.count();
    counts.blocks = launch_.grid.count();
    counts.has_block_cut_short = has_given_up_;
    counts.has_stopped = outcome_.fault.has_value();
    report().add_launch(launch_.kernel->symbol, counts);
    for (Finding& finding : faults_.take_findings()) report().add(std::move(finding));
    outcome_.touched = faults_.footprints();
    return std::move(outcome_);
  }

  uint64_t events() const { return faults_.events(); }

 private:
  uint64_t next() const { return outcome_.next_cluster; }
  bool is_unfinished() const { return next() < clusters_ && !outcome_.fault; }

  Outcome run_stretch(const Kernel& kernel, uint64_t end, Observer* observer) const {
    Launch stretch = launch_;
    stretch.kernel = &kernel;
    stretch.first_cluster = next();
    stretch.end_cluster = end;
    stretch.observer = observer;
    stretch.take_warning = report_stray;
    return run_grid(stretch);
  }

  void keep(Outcome outcome) {
    outcome_.printed += outcome.printed;
    outcome_.fault = std::move(outcome.fault);
    outcome_.next_cluster = outcome.next_cluster;
  }

  void run_plainly(uint64_t end) {
    if (is_unfinished() && next() < end) keep(run_stretch(*launch_.kernel, end, nullptr));
  }

  // Returns nothing if the pass gives up.
  std::optional<Outcome> try_pass(Pass& pass, const Kernel& kernel) {
    pass.allow(allowance_);
    try {
      return run_stretch(kernel, next() + 1, &pass);
    } catch (const Pass::GivesUp&) {
      has_given_up_ = true;
      return std::nullopt;
    }
  }

  void trace_next() {
    const uint64_t first = next();
    if (report().is_counting()) try_pass(counts_, *launch_.kernel);
    counts_.undo_log().undo();
    std::optional<Outcome> outcome = try_pass(faults_, *launch_.kernel->unoptimized);
    faults_.forget_blocks();
    outcome ? faults_.undo_log().commit() : faults_.undo_log().undo();
    keep(outcome ? std::move(*outcome) : run_stretch(*launch_.kernel, next() + 1, nullptr));
    traced_clusters_ += next() - first;
  }

  const Launch& launch_;
  const uint64_t clusters_, allowance_;
  CountingPass counts_{launch_};
  FaultPass faults_{launch_, history().agreed_writes};
  Outcome outcome_;
  uint64_t traced_clusters_ = 0;
  bool has_given_up_ = false;
};

// Earlier launches may have said enough.
uint64_t allowance_for(const Kernel& kernel) {
  History& so_far = history();
  if (std::exchange(so_far.section, report().section()) != report().section()) {
    so_far.events_by_kernel.clear();
    so_far.events = 0;
  }
  if (so_far.events_by_kernel[kernel.symbol] > 2 * kernel_allowance) return 0;
  return report().is_counting() && so_far.events < program_allowance ? kernel_allowance : small_allowance;
}

void save_now_and_then() {
  const auto now = std::chrono::steady_clock::now();
  if (report().size() == history().saved_size && now - history().saved_at < time_between_saves) return;
  report().save();
  history().saved_size = report().size();
  history().saved_at = now;
}

}  // namespace

Outcome trace_launch(const Launch& launch, Site site) {
  const Kernel& kernel = *launch.kernel;
  Outcome outcome;
  if (kernel.unoptimized && is_users(*kernel.unoptimized)) {
    const auto tracer = std::make_unique<Tracer>(launch, allowance_for(kernel));
    outcome = tracer->run();
    history().events += tracer->events();
    history().events_by_kernel[kernel.symbol] += tracer->events();
  } else {
    outcome = run_grid(launch);
  }
  for (Finding& stray : std::exchange(history().strays, {})) report().add(std::move(stray));
  if (outcome.fault) {
    Finding finding = describe(*outcome.fault, site);
    finding.kernel = kernel.symbol;
    report().add(std::move(finding));
    if (outcome.fault->kind == FaultKind::timeout) report().note_timeout();
  }
  save_now_and_then();
  return outcome;
}

}  // namespace ladder::simulator::analysis
