#include "case_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ladder/baselines/ceilings.hpp>
#include <ladder/files.hpp>

#include "backend.hpp"
#include "caps.hpp"
#include "machine.hpp"
#include "pace.hpp"
#include "parts.hpp"
#include "peer.hpp"
#include "timeline.hpp"
#include "timing.hpp"
#include "watchdog.hpp"

// The CUDA runtime has these two functions, but a small toolkit lacks their header.
extern "C" cudaError_t cudaProfilerStart(), cudaProfilerStop();

namespace ladder {
namespace {

constexpr double least_growth_worth_a_trial = 8;

// Outputs are filled with a poison byte before a run. One poison might happen to be a right value, so a rung
// that is timed, or under --check, runs with both sets of conditions.
struct Conditions {
  unsigned char poison;
  bool last_warp_first;
};
constexpr Conditions usual{0xff, false}, contrary{0x7e, true};

// The race detector follows some 10 million events a second, and --check has many cases to get through.
// So --check follows fewer events, and only at a rung's first block size.
constexpr uint64_t race_events = 2'000'000, race_events_in_check = 60'000;

double growth(Work from, Work to) {
  const auto ratio = [](size_t a, size_t b) {
    return a == 0 ? 0 : static_cast<double>(b) / static_cast<double>(a);
  };
  return std::max(ratio(from.items, to.items), ratio(from.flops, to.flops));
}

}  // namespace

void run_to_completion(const std::function<void()>& run) {
  run();
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

CaseRun::CaseRun(const Lesson& lesson, const Options& options, const PlannedCase& planned)
    : lesson_(lesson), options_(options), planned_(planned), progress_(planned.name) {}

CaseResult CaseRun::run(std::unique_ptr<Problem> made) {
  progress_.now("making the input");
  problem_ = made ? std::move(made) : lesson_.make_problem(planned_.input);
  std::vector<Baseline> baselines = problem_->baselines();
  if (options_.check) {
    std::erase_if(baselines, [](const Baseline& baseline) { return baseline.kind == Kind::ceiling; });
  } else if (lesson_.description.has_ceiling) {
    const bool is_arithmetic = lesson_.description.is_arithmetic || lesson_.description.score.of == "flops";
    baselines.push_back(is_arithmetic ? fma_ceiling() : copy_ceiling(problem_->work().bytes));
  }

  CaseResult result{planned_.name, planned_.series, planned_.x, problem_->input()};
  check_kernels();
  restore_last_output();
  if (play()) check_kernels(), restore_last_output();
  if (!has_lost_device()) result.answer = take_answer();
  if (!result.answer.empty()) result.remarks = problem_->remarks();
  if (!result.answer.empty() && !has_any(Status::wrong) && !options_.check)
    result.panels = problem_->panels();
  write_outputs();
  if (has_peer()) check_peer();
  for (const Baseline& baseline : baselines) check_baseline(baseline);
  if (on_gpu && !options_.check && spoiled_by_.empty())
    options_.profile ? show_to_profiler() : time_contenders();
  if (has_peer()) end_case_in_peer();
  for (const Contender& contender : contenders_) result.rungs.push_back(contender.result);
  return result;
}

void CaseRun::check_kernels() {
  contenders_.clear();
  if (options_.wants_last_rung && options_.rungs.empty()) return check_last_kernel();
  for (const Rung& rung : lesson_.rungs) {
    const bool has_no_block_to_sweep = rung.kind == Kind::host && planned_.series == Series::block;
    if (options_.runs(rung, planned_.input) && !has_no_block_to_sweep) check_kernel(rung);
  }
}

void CaseRun::check_last_kernel() {
  for (auto rung = lesson_.rungs.rbegin(); rung != lesson_.rungs.rend() && !last_to_run(); ++rung) {
    if (options_.runs(*rung, planned_.input)) check_kernel(*rung);
  }
  std::ranges::reverse(contenders_);
}

void CaseRun::check_kernel(const Rung& rung) {
  std::vector<unsigned> blocks = planned_.blocks_for(rung.blocks, options_.check);
  if (rung.kind == Kind::host) blocks.assign(1, 0);

  Contender contender{
      {.name = rung.name, .kind = rung.kind, .work = problem_->work(), .ends_on_host = rung.ends_on_host},
      {}};
  const size_t parts_before = parts_begun(), spans_before = spans_begun();
  for (unsigned& block : blocks) {
    use_block(rung, block, contender);
    contender.race_events = &block != &blocks.front() ? 0
                            : options_.check          ? race_events_in_check
                                                      : race_events;
    judge(contender.result, [&] {
      return rung.kind == Kind::host ? run_and_verify(contender) : run_in_block_that_fits(rung, contender);
    });
    block = contender.result.block;
    if (contender.result.status == Status::wrong && block != blocks.front() && planned_.blocks.empty()) {
      contender.result.reason += fmt::format(
          ". It is right in blocks of {0}; if it is meant only for that size, give its rung "
          "ladder::blocks_of({0})",
          blocks.front());
    }
    if (contender.result.status != Status::ok) break;
  }
  if (contender.result.status == Status::ok) use_block(rung, blocks.front(), contender);
  if (lesson_.description.sweep.shows_memory && rung.kind != Kind::host)
    contender.result.device_bytes = problem_->buffers.device_bytes() + problem_->buffers.scratch_bytes();
  contender.has_parts = parts_begun() > parts_before;
  contender.has_spans = spans_begun() > spans_before;
  contenders_.push_back(contender);
}

void CaseRun::use_block(const Rung& rung, unsigned block, Contender& contender) {
  contender.result.block = block;
  contender.run = [this, &rung, block] { rung.launch(*problem_, block); };
}

// A kernel's registers, and so its largest block, depend on the GPU and the compiler. The harness does not
// know a rung's kernels, so it retries a refused launch with one warp fewer, unless the user chose the block.
Mistake CaseRun::run_in_block_that_fits(const Rung& rung, Contender& contender) {
  skip_unless_taken(rung, contender.result.block);
  while (true) {
    const unsigned block = contender.result.block;
    try {
      skip_if_too_slow(rung, block);
      return run_and_verify(contender);
    } catch (const DeviceError& error) {
      if (error.error != cudaErrorLaunchOutOfResources || cudaDeviceSynchronize() != cudaSuccess) throw;
      cudaGetLastError();
    }
    unsigned smaller = (block - 1) / 32 * 32;
    while (smaller > 0 && !rung.blocks.takes(smaller)) smaller -= 32;
    if (smaller == 0 || !planned_.blocks.empty())
      throw Skip(fmt::format("a block of {} threads needs more registers than this GPU has", block));
    use_block(rung, smaller, contender);
  }
}

// The outputs still hold the last rung's results, and only right ones are worth comparing.
void CaseRun::check_peer() {
  if (has_any(Status::wrong) || !has_any(Status::ok) || !spoiled_by_.empty()) {
    return check_baseline(
        Baseline::missing("PyTorch", Kind::library, "it is compared only with right rungs"));
  }
  progress_.now("checking against PyTorch");
  for (const RungResult& rung : check_against_peer(*problem_, planned_.input))
    contenders_.push_back({rung, {}});
}

void CaseRun::check_baseline(const Baseline& baseline) {
  const bool is_ceiling = baseline.kind == Kind::ceiling;
  const Work work = is_ceiling ? Work{baseline.ceiling_bytes, baseline.ceiling_flops} : problem_->work();
  Contender contender{{baseline.name, baseline.kind, work}, baseline.run};
  judge(contender.result, [&]() -> Mistake {
    if (!is_ceiling) return run_and_verify(contender);
    run_to_completion(baseline.run);
    return std::nullopt;
  });
  contenders_.push_back(contender);
}

void CaseRun::judge(RungResult& result, const std::function<Mistake()>& attempt) {
  progress_.now("checking " + result.name);
  try {
    if (!spoiled_by_.empty()) throw Skip(spoiled_by_);
    if (const Mistake mistake = attempt()) {
      result.status = Status::wrong;
      result.reason = *mistake;
    }
  } catch (const Skip& skip) {
    result.status = Status::skipped;
    result.reason = skip.what();
  } catch (const DeviceError& error) {
    blame(result, error.error);
  }
}

void CaseRun::blame(RungResult& result, cudaError_t error) {
  throw_if_machine_is_to_blame(error);
  has_lost_device_ = cudaDeviceSynchronize() != cudaSuccess;
  cudaGetLastError();  // Clear the error, or the next rung would be blamed too.
  if (const std::string time_out = explain_time_out(error); !time_out.empty()) {
    spoiled_by_ = result.name + " was stopped";
    result.status = Status::skipped;
    result.reason = time_out;
    result.was_stopped = true;
    return;
  }
  if (has_lost_device_) spoiled_by_ = result.name + " faulted the device";
  result.status = Status::wrong;
  result.reason = fmt::format("{}: {}", has_lost_device_ ? "faulted the device" : "a launch or call failed",
                              cudaGetErrorString(error));
  if (error == cudaErrorInvalidValue || error == cudaErrorInvalidConfiguration) {
    result.reason += " (a launch takes <<<1 or more blocks, 1 to 1,024 threads>>>)";
  }
}

// The problem reads results from the GPU, so a result that ends on the host is copied there.
void CaseRun::run_for_problem(const Contender& contender) {
  contender.run();
  if (contender.result.ends_on_host) problem_->buffers.adopt_twin_outputs();
}

Mistake CaseRun::run_and_verify(const Contender& contender, Attempt attempt) {
  const RungResult& rung = contender.result;
  const Conditions only = attempt == Attempt::first ? usual : contrary;
  const auto run_watched = [&] {
    at_watched_pace([&] { run_to_completion([&] { run_for_problem(contender); }); });
  };
  problem_->rehearse(run_watched);
  Mistake race;
  for (const Conditions conditions : options_.check ? std::vector{usual, contrary} : std::vector{only}) {
    problem_->buffers.prepare(conditions.poison);
    const bool is_reversed = conditions.last_warp_first;
    const Mistake seen = run_inspected(run_watched, {is_reversed, is_reversed ? 0 : contender.race_events});
    if (seen) race = seen;
    Mistake mistake = problem_->buffers.find_changed_input();
    if (mistake) spoiled_by_ = rung.name + " changed the input";
    if (!mistake) mistake = problem_->buffers.find_stray_write();
    if (!mistake) mistake = problem_->find_mistake(rung.kind);
    if (mistake && conditions.last_warp_first && !on_gpu) *mistake += ", when the last warp runs first";
    if (mistake) return race ? *mistake + "; it has " + *race : mistake;
  }
  return race ? "it has " + *race : race;
}

void CaseRun::skip_if_too_slow(const Rung& rung, unsigned block) {
  if (planned_.unsafe_seconds.contains(rung.name))
    skip_if_watchdog_would_stop(planned_.unsafe_seconds.at(rung.name));
  if (!lesson_.description.forecasts) return;
  const Case trial = plan_trial(lesson_.description, planned_.input);
  if (problem_->work().items <= trial.size.count()) return;
  try {
    if (!trial_) trial_ = lesson_.make_problem(trial);
  } catch (const UsageError&) {
    return;  // The settings do not suit so small a case, so there is no forecast.
  }
  const double factor = growth(trial_->work(), problem_->work());
  if (factor < least_growth_worth_a_trial) return;

  const auto forecast_seconds = [&] {
    const double start = seconds_worked();
    run_to_completion([&] { rung.launch(*trial_, block); });
    return factor * (seconds_worked() - start);
  };
  const bool is_unforeseen =
      !planned_.input.is_generated() && watchdog_seconds() > 0;  // A file has no smaller sizes to try.
  if (forecast_seconds() <= most_seconds && !is_unforeseen) return;
  const double seconds = forecast_seconds();  // the first launch also paid for loading the kernel
  skip_if_it_would_take(seconds);
  if (is_unforeseen) skip_if_watchdog_would_stop(seconds);
}

// Returns the last kernel rung that was not skipped, else the last such host rung, else null.
CaseRun::Contender* CaseRun::last_to_run() {
  for (const Kind kind : {Kind::kernel, Kind::host}) {
    for (auto last = contenders_.rbegin(); last != contenders_.rend(); ++last) {
      if (last->result.kind == kind && last->result.status != Status::skipped) return &*last;
    }
  }
  return nullptr;
}

bool CaseRun::play() {
  Contender* player = last_to_run();
  for (Contender& contender : contenders_) {
    const bool is_named = contender.result.name == lesson_.description.plays_on_cpu;
    if (!on_gpu && is_named && contender.result.status == Status::ok) player = &contender;
  }
  if (player == nullptr || has_any(Status::wrong)) return false;
  bool has_played = false;
  judge(player->result, [&]() -> Mistake {
    progress_.now("simulating with " + player->result.name);
    run_to_completion([&] { has_played = problem_->play([&] { run_for_problem(*player); }); });
    return std::nullopt;
  });
  return has_played && player->result.status == Status::ok;
}

// Runs the last rung that was not skipped again. Later rungs have poisoned or overwritten its output, even if
// they then skipped themselves.
void CaseRun::restore_last_output() {
  Contender* last = last_to_run();
  if (last == nullptr || last == &contenders_.back()) return;
  for (; last != nullptr && spoiled_by_.empty(); last = last_to_run()) {
    judge(last->result, [&] { return run_and_verify(*last); });
    if (last->result.status != Status::skipped) return;
  }
}

bool CaseRun::has_any(Status status) const {
  return std::any_of(contenders_.begin(), contenders_.end(),
                     [=](const Contender& contender) { return contender.result.status == status; });
}

// The output buffers still hold what the last kernel that ran left there.
Facts CaseRun::take_answer() const {
  return has_any(Status::ok) || has_any(Status::wrong) ? problem_->answer() : Facts{};
}

// Writes nothing if any kernel is wrong: the output file may be the input, which the user will need again.
void CaseRun::write_outputs() {
  if (has_any(Status::wrong) || !has_any(Status::ok) || has_lost_device_) return;
  const Settings named = options_.outputs();
  std::vector<std::pair<std::string, std::string>> outputs(named.begin(), named.end());
  if (!options_.input_file.empty()) {  // The input file is replaced last, so it survives any failed write.
    std::stable_partition(outputs.begin(), outputs.end(), [&](const auto& output) {
      return destination_of(output.second) != destination_of(options_.input_file);
    });
  }
  for (const auto& [option, path] : outputs) {
    progress_.now("writing " + path);
    if (option == "--output") {
      problem_->write_output(path);
    } else {
      problem_->write_own_output(option, path);
    }
  }
  has_written_output_ = true;
}

// A profiler that waits for cudaProfilerStart sees none of the checks and trials. An empty kernel marks where
// each rung begins.
void CaseRun::show_to_profiler() {
  check(cudaProfilerStart());
  for (const Contender& contender : contenders_) {
    if (contender.result.status != Status::ok || !contender.run) continue;
    progress_.now("profiling " + contender.result.name);
    check(launch_empty_kernel());
    run_to_completion(contender.run);
  }
  check(cudaProfilerStop());
}

void CaseRun::time_contenders() {
  std::vector<Contender*> timed;
  for (Contender& contender : contenders_) {
    if (contender.result.status == Status::ok) timed.push_back(&contender);
  }
  Stopwatch stopwatch;
  Contender* current = nullptr;
  try {
    const std::vector<Timing> timings = sample_in_turn(timed.size(), [&](size_t i) {
      current = timed[i];
      progress_.now("timing " + current->result.name);
      if (!current->run) return milliseconds_in_peer(current->result.name);
      if (!current->result.ends_on_host) return stopwatch.milliseconds_of(current->run);
      return stopwatch.host_milliseconds_of([&] {
        current->run();
        if (current->result.kind != Kind::host) check(cudaDeviceSynchronize());
      });
    });
    const MemoryBus bus = MemoryBus::of_device();
    for (size_t i = 0; i < timed.size(); ++i) {
      RungResult& result = timed[i]->result;
      if (result.kind != Kind::host &&
          bus.is_outrun(result.work.bytes / result.work.passes, timings[i].median_ms)) {
        result.status = Status::wrong;
        result.reason =
            "faster than the memory bus, so some of its work is not being timed: is it on another stream?";
      } else {
        result.timing = timings[i];
        current = timed[i];
        if (current->has_parts && planned_.series == Series::standard)
          result.parts = time_parts(stopwatch, current->run);
        if (current->has_spans && planned_.series == Series::standard)
          result.timeline = record_timeline(stopwatch, current->run);
      }
    }
  } catch (const DeviceError& error) {
    if (current == nullptr) throw;
    blame(current->result, error.error);
    return;
  }
  for (Contender* contender : timed) {
    if (contender->result.kind == Kind::kernel && contender->result.timing) check_again(*contender);
  }
}

// A rung that keeps state between runs may have been right only the first time.
void CaseRun::check_again(Contender& kernel) {
  judge(kernel.result, [&]() -> Mistake {
    const Mistake mistake = run_and_verify(kernel, Attempt::after_timing);
    return mistake ? *mistake + ", on a later run" : mistake;
  });
  if (kernel.result.status == Status::ok) return;
  kernel.result.timing.reset();
  kernel.result.parts.clear();
  kernel.result.timeline.clear();
}

}  // namespace ladder
