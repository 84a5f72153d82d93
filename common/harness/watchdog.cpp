#include "watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "caps.hpp"
#include "case_run.hpp"
#include "machine.hpp"
#include "pace.hpp"

namespace ladder {
namespace {

// A safe launch takes at most half the limit, since forecasts are rough and the display shares the GPU.
double safe_seconds() { return watchdog_seconds() / 2; }

// A rung that loops on the host calls keep_pace for each launch. Any other rung counts as one launch.
double seconds_per_launch(const Rung& rung, unsigned block, Problem& problem) {
  const size_t calls_before = pace_calls();
  const double start = seconds_worked();
  at_watched_pace([&] { run_to_completion([&] { rung.launch(problem, block); }); });
  return (seconds_worked() - start) / static_cast<double>(std::max<size_t>(1, pace_calls() - calls_before));
}

// Returns the seconds per launch, or 0 if the rung does not run on this trial. The real case will show why.
double try_rung(const Rung& rung, const PlannedCase& planned, const Case& trial, Problem& problem) {
  const unsigned block = planned.blocks_for(rung.blocks, false).front();
  try {
    return rung.blocks.takes(block) ? seconds_per_launch(rung, block, problem) : 0;
  } catch (const Skip&) {
    return 0;
  } catch (const DeviceError& error) {
    throw_if_machine_is_to_blame(error.error);
    const bool has_lost_device = cudaDeviceSynchronize() != cudaSuccess;
    cudaGetLastError();
    if (!has_lost_device) return 0;
    const std::string time_out = explain_time_out(error.error),
                      subject = fmt::format("rung {} with --size {}", rung.name, trial.size.text());
    if (!time_out.empty()) throw MachineError(subject + " was " + time_out);
    throw TrialFault(subject + " faulted the device: " + error.what());
  }
}

void fit(PlannedCase& planned, const Lesson& lesson, const Options& options) {
  const bool may_shrink = planned.series == Series::standard && !options.size && options.outputs().empty();
  const std::vector<Size> sizes = sizes_up_to(planned.input.size, lesson.description);
  std::map<std::string, double> last_seconds;
  for (size_t i = 0; i + 1 < sizes.size(); ++i) {
    const Case trial{sizes[i], planned.input.settings, "", planned.input.seed};
    std::unique_ptr<Problem> problem;
    try {
      problem = lesson.make_problem(trial);
    } catch (const UsageError&) {
      continue;  // This size is too small for the problem's scene.
    }
    const double growth = static_cast<double>(sizes[i + 1].count()) / static_cast<double>(sizes[i].count());
    for (const Rung& rung : lesson.rungs) {
      // A standard case has the same size whichever rungs are chosen, so that runs can be compared.
      const bool runs = (may_shrink || options.selects(rung)) && trial.has_all(rung.condition);
      if (rung.kind == Kind::host || !runs || planned.unsafe_seconds.contains(rung.name)) continue;
      if (!last_seconds.contains(rung.name))
        try_rung(rung, planned, trial, *problem);  // The first run loads the rung's kernels.
      const double seconds = try_rung(rung, planned, trial, *problem);
      // The time grows at least as the size does, and at most as its square.
      const double before = std::exchange(last_seconds[rung.name], seconds);
      const double forecast =
          seconds * std::clamp(before > 0 ? seconds / before : 0, growth, growth * growth);
      if (forecast <= safe_seconds()) continue;
      if (may_shrink) return planned.resize(trial.size, lesson.description);
      planned.unsafe_seconds[rung.name] = forecast;
    }
  }
}

}  // namespace

void fit_to_watchdog(std::vector<PlannedCase>& plan, const Lesson& lesson, const Options& options) {
  if (watchdog_seconds() == 0 || (options.check && !options.size)) return;  // the awkward cases are small
  for (PlannedCase& planned : plan) {
    if (planned.input.is_generated()) fit(planned, lesson, options);
  }
  // Two standard cases may have shrunk to the same one.
  const auto is_same = [](const PlannedCase& a, const PlannedCase& b) {
    return a.name == b.name && a.series == b.series && a.x == b.x;
  };
  plan.erase(std::unique(plan.begin(), plan.end(), is_same), plan.end());
}

void skip_if_watchdog_would_stop(double seconds) {
  if (watchdog_seconds() == 0 || seconds <= safe_seconds()) return;
  throw Skip(
      fmt::format("a launch would take {:.2g} s or more, and the display's watchdog stops one at {:g} s",
                  seconds, watchdog_seconds()));
}

std::string explain_time_out(cudaError_t error) {
  // Under WSL, the reset that follows a time-out often reaches CUDA as an unknown error.
  const bool may_be_reset = error == cudaErrorUnknown && watchdog_seconds() > 0;
  if (error != cudaErrorLaunchTimeout && !may_be_reset) return "";
  if (!on_gpu)
    return "stopped, because a block ran past LADDER_BLOCK_SECONDS; look for an endless loop, or raise that "
           "limit";
  return fmt::format(
      "{}stopped by the watchdog of a desktop or of WSL, because a launch took too long; look for an endless "
      "loop, or try a smaller --size",
      may_be_reset ? "probably " : "");
}

}  // namespace ladder
