// A program's whole run: options, cases, report, results and exit status.
#include <fmt/format.h>

#include <cstdio>
#include <ctime>
#include <filesystem>
#include <ladder/exercise.hpp>
#include <ladder/files.hpp>

#include "backend.hpp"
#include "caps.hpp"
#include "case_run.hpp"
#include "defaults.hpp"
#include "identity.hpp"
#include "machine.hpp"
#include "report.hpp"
#include "results_file.hpp"
#include "store.hpp"
#include "viewing.hpp"
#include "watchdog.hpp"

namespace ladder {
namespace {

enum ExitStatus { all_right = 0, wrong_result = 1, bad_usage = 2, cannot_run = 3 };

constexpr bool is_release_build = std::string_view(LADDER_BUILD_TYPE) == "Release";

void show(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  char text[32];
  return {text, std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now))};
}

void require_recordable() {
  if (!on_gpu) throw UsageError("--record needs a GPU: the CPU back end measures no time");
  if (!is_release_build) throw UsageError("--record needs a Release build, and this is " LADDER_BUILD_TYPE);
  if (*identity().source_hash == '\0') throw UsageError("--record needs a program that CMake built");
}

// Everything that can be refused is refused before any work is done or any line printed.
void require_feasible(const Description& description, const Options& options,
                      const std::vector<PlannedCase>& plan, const Results& results) {
  for (const PlannedCase& planned : plan) require_memory_for(planned.input, description);
  std::map<std::string, std::string> option_of_file;
  if (!options.json_file.empty()) {
    require_replaceable(options.json_file, results);
    option_of_file[destination_of(options.json_file)] = "--json";
  }
  for (const auto& [option, path] : options.outputs()) {
    require_writable(path);
    require_no_source(path);
    const auto own = std::ranges::find(description.options, option, &Option::name);
    if (own != description.options.end())
      require_suitable(path, own->type == Option::Type::array_output ? FileKind::array : FileKind::table);
    const auto [first, is_new] = option_of_file.emplace(destination_of(path), option);
    if (!is_new) throw UsageError(fmt::format("{} and {} name the same file", first->second, option));
  }
}

bool any_rung(const Results& results, const std::function<bool(const RungResult&)>& holds) {
  return std::any_of(results.cases.begin(), results.cases.end(),
                     [&](const CaseResult& c) { return std::any_of(c.rungs.begin(), c.rungs.end(), holds); });
}

void show_heading(const Results& results) {
  show(fmt::format("{}: {}, on {}\n", results.exercise, results.title,
                   on_gpu ? results.device.name : "the CPU back end (checked, not timed)"));
  if (is_capped()) show("The GPU's memory is capped, by LADDER_CARD_MIB or LADDER_SHARED_KIB.\n");
  if (watchdog_seconds() > 0)
    show("The GPU has a watchdog that stops long launches, so a standard case may be made smaller.\n");
  if (on_gpu && !is_release_build)
    show("This is a " LADDER_BUILD_TYPE " build: its times are not representative.\n");
  show(describe_inputs());
}

void show_recorded(const Results& results) {
  const std::optional<Results> recorded = find_recorded(results);
  if (!recorded) return;
  show(fmt::format(
      "\nRecorded on {}, {}; not measured here{}:\n", recorded->device.name, recorded->date.substr(0, 10),
      recorded->source_hash == results.source_hash ? "" : ", and from another version of the lesson"));
  for (const CaseResult& result : recorded->cases) show(case_table(result, recorded->score));
}

// The heading waits for the first case, so that a refused input file is the only line printed.
void run_cases(const Lesson& lesson, const Options& options, const std::vector<PlannedCase>& plan,
               Results& results) {
  std::unique_ptr<Problem> last_problem;
  for (const PlannedCase& planned : plan) {
    if (last_problem && results.cases.back().name != planned.name) last_problem.reset();
    bool lost_device = false, wrote_output = false;
    {  // The progress line must be erased before the table is printed.
      CaseRun run(lesson, options, planned);
      results.cases.push_back(run.run(std::move(last_problem)));
      last_problem = run.release_problem();
      lost_device = run.has_lost_device();
      wrote_output = run.has_written_output();
    }
    if (results.cases.size() == 1) show_heading(results);
    if (!options.check) show('\n' + case_table(results.cases.back(), results.score));
    for (const auto& [option, path] : options.outputs()) {
      show(fmt::format("{} was {}\n", path, wrote_output ? "written" : "not written"));
    }
    if (lost_device) break;
  }
  if (!options.check) return;
  show(check_table(results.cases, options.has_input ? "input" : "--size"));
  if (results.cases.size() == 1) show(results.cases.front().remarks);
}

// Runs the lesson's demonstration, and returns whether its result was right.
bool demonstrate(const Lesson& lesson) {
  try {
    const bool is_right = lesson.demonstration();
    show("\n");
    return is_right;
  } catch (const DeviceError& error) {
    throw_if_machine_is_to_blame(error.error);
    show(fmt::format("By hand: a CUDA call failed: {}\n\n", error.what()));
    cudaGetLastError();
    return false;
  }
}

// Relabels standard cases as custom, so that storing them does not replace the standard results.
Results as_custom(Results results) {
  for (CaseResult& result : results.cases) {
    if (result.series == Series::standard) result.series = Series::custom;
  }
  return results;
}

ExitStatus run(const Lesson& lesson, const std::string& exercise, const Options& options) {
  if (options.record) require_recordable();
  if (is_capped() && options.record)  // is_capped() comes first, so that every run refuses a bad cap at once.
    throw UsageError("--record needs the whole GPU: unset LADDER_CARD_MIB and LADDER_SHARED_KIB");
  if (options.profile && !on_gpu)
    throw UsageError("--profile needs a GPU; ./ladder explain counts without one");
  Buffers::use_guard_bands(!options.no_guard_bands);
  const Description& description = lesson.description;
  Results results{exercise,  identity().family,      description.name, description.title,
                  utc_now(), identity().source_hash, open_device()};
  results.seed = options.seed;
  results.score = description.score;
  results.times_against = description.sweep.times_against;
  std::vector<PlannedCase> plan =
      with_rungs_to_run(plan_cases(description, options, free_memory()), lesson, options);
  require_feasible(description, options, plan, results);
  const bool is_stored = !options.check && !options.profile;
  if (is_stored) require_replaceable(results_path(results, options.record), results);
  fit_to_watchdog(plan, lesson, options);

  bool is_wrong = lesson.demonstration && options.is_plain() && !demonstrate(lesson);
  // After a device fault no rung can run. After any other mistake, the rungs may say more.
  if (is_wrong && cudaDeviceSynchronize() != cudaSuccess) return wrong_result;
  run_cases(lesson, options, plan, results);
  is_wrong |= any_rung(results, [](const RungResult& rung) { return rung.status == Status::wrong; });
  const bool has_own_files = options.has_input || !options.outputs().empty();
  if (!on_gpu && !options.check && !has_own_files && !is_wrong) show_recorded(results);

  const bool was_stopped = any_rung(results, [](const RungResult& rung) { return rung.was_stopped; });
  const Results kept = options.keeps_standard_cases() && !is_capped() ? results : as_custom(results);
  if (!options.json_file.empty())
    store_results(options.json_file, is_results_path(options.json_file, results) ? kept : results);
  if (is_stored) store_results(results_path(results, options.record && !is_wrong && !was_stopped), kept);
  if (is_wrong) {
    if (options.record) show("Nothing was recorded, because a result is wrong.\n");
    return wrong_result;
  }
  if (was_stopped) throw MachineError("a rung was stopped, so this run is not judged");
  if (!any_rung(results, [](const RungResult& rung) {
        return (rung.kind == Kind::kernel || rung.kind == Kind::host) && rung.status == Status::ok;
      })) {
    throw MachineError("every kernel was skipped");
  }
  return all_right;
}

}  // namespace

int run_lesson(const Lesson& given, int argc, const char* const* argv) {
  const std::string exercise =
      *identity().exercise ? identity().exercise : std::filesystem::path(argv[0]).filename().string();
  const auto fail = [&](ExitStatus status, const char* message) {
    std::fprintf(stderr, "%s: %s\n", exercise.c_str(), message);
    return status;
  };
  try {
    prepare_backend();
    const Lesson lesson = with_defaults(given);
    const std::optional<Options> options = parse_options(lesson, exercise, argc, argv);
    if (!options || run_if_traced(lesson, *options) || run_if_predicted(lesson, *options) ||
        run_if_viewed(lesson, *options))
      return all_right;
    return run(lesson, exercise, *options);
  } catch (const UsageError& error) {
    return fail(bad_usage, error.what());
  } catch (const TrialFault& error) {
    return fail(wrong_result, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(bad_usage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(bad_usage, "this case does not fit in the host's memory");
  } catch (const DeviceError& error) {
    if (error.error == cudaErrorMemoryAllocation) return fail(bad_usage, "this case does not fit in memory");
    return fail(cannot_run, error.what());
  } catch (const std::exception& error) {
    return fail(cannot_run, error.what());
  }
}

}  // namespace ladder
