// The whole run of an exported lesson. common/launcher/export/ takes this in place of the harness's own.
#include <cstdio>
#include <harness/timing.hpp>
#include <ladder/exercise.hpp>

namespace ladder {
namespace {

// The host makes each input and its reference, which takes long unless the host's code is optimised.
#ifdef __OPTIMIZE__
constexpr bool is_optimised = true;
#else
constexpr bool is_optimised = false;
#endif

Case with_presets(Case chosen, const Description& description) {
  for (const Option& option : description.options) {
    if (!option.preset.empty()) chosen.settings.try_emplace(option.name, option.preset);
  }
  chosen.seed = 1;
  return chosen;
}

// Halves a standard case until it suits this machine.
std::unique_ptr<Problem> make_fitting(const Lesson& lesson, Case& chosen) {
  const size_t most = on_gpu && is_optimised ? SIZE_MAX : lesson.description.most_on_cpu * (on_gpu ? 4 : 1);
  for (;; chosen.size = chosen.size.halved()) {
    try {
      if (chosen.size.count() <= most) return lesson.make_problem(chosen);
    } catch (const DeviceError&) {
      if (cudaGetLastError() != cudaErrorMemoryAllocation || chosen.size.count() == 1) throw;
    }
  }
}

Mistake run_and_verify(const Rung& rung, Problem& problem) {
  problem.buffers.prepare(0xff);
  rung.launch(problem, rung.blocks.usual());
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  if (rung.ends_on_host) problem.buffers.adopt_twin_outputs();
  if (Mistake mistake = problem.buffers.find_changed_input()) return mistake;
  if (Mistake mistake = problem.buffers.find_stray_write()) return mistake;
  return problem.find_mistake(rung.kind);
}

void print_time(const Rung& rung, Problem& problem, const Score& score) {
  Stopwatch stopwatch;
  const auto run = [&] { rung.launch(problem, rung.blocks.usual()); };
  const auto sample = [&](size_t) {
    if (!rung.ends_on_host) return stopwatch.milliseconds_of(run);
    return stopwatch.host_milliseconds_of([&] { run(), cudaDeviceSynchronize(); });
  };
  const double milliseconds = sample_in_turn(1, sample)[0].median_ms;
  const Work work = problem.work();
  const double amount = score.of == "flops" ? work.flops : score.of == "items" ? work.items : work.bytes;
  std::printf("  %-22s ok %10.4f ms %10.4g %s\n", rung.name.c_str(), milliseconds,
              amount * 1000 / milliseconds / score.per_second, score.unit.c_str());
}

// Returns whether every rung is right. A case that is not timed prints only its mistakes.
bool run_case(const Lesson& lesson, const Case& chosen, Problem& problem, bool is_timed) {
  std::string name = chosen.size.text();
  for (const auto& [option, value] : chosen.settings)
    name.append(" ").append(option).append(" ").append(value);
  if (is_timed) std::printf("%s\n", name.c_str());
  bool is_right = true;
  for (const Rung& rung : lesson.rungs) {
    if (!chosen.has_all(rung.condition)) continue;
    try {
      if (const Mistake mistake = run_and_verify(rung, problem)) {
        std::printf("  %-22s wrong at size %s: %s\n", rung.name.c_str(), name.c_str(), mistake->c_str());
        is_right = false;
      } else if (is_timed && on_gpu) {
        print_time(rung, problem, lesson.description.score);
      } else if (is_timed) {
        std::printf("  %-22s ok, and not timed without a GPU\n", rung.name.c_str());
      }
    } catch (const Skip& skip) {
      if (is_timed) std::printf("  %-22s skipped: %s\n", rung.name.c_str(), skip.what());
    } catch (const DeviceError&) {
      std::printf("  %-22s failed at size %s\n", rung.name.c_str(), name.c_str());
      throw;
    }
  }
  return is_right;
}

bool run_standard_cases(const Lesson& lesson) {
  const Description& description = lesson.description;
  bool is_right = !lesson.demonstration || lesson.demonstration();
  const bool has_own = !description.awkward.empty();
  for (const Case& odd : has_own ? description.awkward : awkward_cases_like(description.standard.at(0))) {
    const Case chosen = with_presets(odd, description);
    is_right &= run_case(lesson, chosen, *lesson.make_problem(chosen), false);
  }
  if (!is_right) return false;
  if (on_gpu && !is_optimised) std::printf("Without -O2 the cases are made smaller.\n");
  for (const Case& standard : description.standard) {
    Case chosen = with_presets(standard, description);
    const std::unique_ptr<Problem> problem = make_fitting(lesson, chosen);
    is_right &= run_case(lesson, chosen, *problem, true);
  }
  return is_right;
}

}  // namespace

// The exit status is 0 if all is right, 1 for a wrong result, 2 for bad usage and 3 without a GPU.
int run_lesson(const Lesson& lesson, int argc, const char* const* argv) {
  std::setvbuf(stdout, nullptr, _IOLBF,
               0);  // A notebook reads through a pipe, and would see nothing until the end.
  const auto fail = [](int status, const char* message) {
    std::fprintf(stderr, "%s\n", message);
    return status;
  };
  if (argc != 1 && (argc != 3 || argv[1] != std::string("--size")))
    return fail(2, "The only option is --size SIZE.");
  cudaDeviceProp gpu{};
  if (const cudaError_t error = cudaGetDeviceProperties(&gpu, 0)) return fail(3, cudaGetErrorString(error));
  const Description& description = lesson.description;
  std::printf("%s, on %s\n", (description.title.empty() ? description.name : description.title).c_str(),
              gpu.name);
  try {
    if (argc == 1) return run_standard_cases(lesson) ? 0 : 1;
    Case chosen = with_presets(description.standard.at(0), description);
    chosen.size = parse_size(argv[2], chosen.size.extents.size());
    return run_case(lesson, chosen, *lesson.make_problem(chosen), true) ? 0 : 1;
  } catch (const DeviceError& failure) {
    return fail(failure.error == cudaErrorMemoryAllocation ? 2 : 1, failure.what());
  } catch (const std::exception& failure) {
    return fail(2, failure.what());
  }
}

}  // namespace ladder
