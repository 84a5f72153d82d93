#include "traced_run.hpp"

#include <cpu/runtime/observer.hpp>
#include <cpu/runtime/poison.hpp>
#include <cstdio>
#include <ladder/files.hpp>

#include "case_run.hpp"
#include "plan.hpp"

namespace ladder {
namespace {

struct Verdict {
  Status status = Status::ok;
  std::string reason{};
};

Verdict judge(const std::function<Mistake()>& attempt) {
  try {
    const Mistake mistake = attempt();
    return mistake ? Verdict{Status::wrong, *mistake} : Verdict{};
  } catch (const Skip& skip) {
    return {Status::skipped, skip.what()};
  } catch (const DeviceError& error) {
    cudaGetLastError();  // or the next rung would be blamed too
    return {Status::wrong, std::string("a launch or call failed: ") + error.what()};
  }
}

Status trace(const cpu::RungRun& run, const std::function<Mistake()>& attempt) {
  cpu::observer->rung_begins(run);
  const Verdict verdict = judge(attempt);
  cpu::observer->rung_ends(name_of(verdict.status), verdict.reason);
  return verdict.status;
}

Mistake run_and_verify(const Rung& rung, unsigned block, Problem& problem) {
  problem.buffers.for_each_array([](const std::string& name, void* array, size_t bytes, bool is_output) {
    cpu::observer->name_array(array, name);
    if (is_output) cpu::poison(array, bytes);
  });
  run_to_completion([&] { rung.launch(problem, block); });
  if (rung.ends_on_host) problem.buffers.adopt_twin_outputs();
  const Mistake changed = problem.buffers.find_changed_input();
  return changed ? changed : problem.find_mistake(rung.kind);
}

bool is_device_lost() { return cudaDeviceSynchronize() != cudaSuccess; }

void trace_case(const Lesson& lesson, const Options& options, const PlannedCase& planned, bool is_counted) {
  std::unique_ptr<Problem> problem;
  for (const Rung& rung : lesson.rungs) {
    if (rung.kind == Kind::host || !options.selects(rung) || !planned.input.has_all(rung.condition)) continue;
    for (const unsigned block : planned.blocks_for(rung.blocks, !is_counted)) {
      if (is_device_lost()) return;
      cpu::observer->follows_launches = false;
      if (!problem) problem = lesson.make_problem(planned.input);
      cpu::observer->follows_launches = true;
      const size_t elements = planned.input.is_generated() ? planned.input.size.count() : 0;
      const Status status =
          trace({rung.name, planned.name, elements, problem->work().bytes, block, is_counted},
                [&] { return run_and_verify(rung, block, *problem); });
      if (status == Status::wrong) problem.reset();  // it may have changed its input
    }
  }
}

}  // namespace

bool run_if_traced(const Lesson& lesson, const Options& options) {
  if (cpu::observer == nullptr) return false;
  if (options.check || options.sweep || options.record || !options.outputs().empty()) {
    throw UsageError("--check, --sweep, --record and --output are for ./ladder run");
  }
  Buffers::use_guard_bands(false);  // the tracer knows where each array ends
  const std::vector<PlannedCase> plan =
      with_rungs_to_run(plan_trace(lesson.description, options), lesson, options);
  for (const PlannedCase& planned : plan) {
    if (planned.input.is_generated())
      require_memory("size " + planned.name, lesson.description.needs(planned.input));
    trace_case(lesson, options, planned, &planned == &plan.front());
  }
  std::fputs(describe_inputs().c_str(), stdout);
  if (lesson.demonstration && options.is_plain() && !is_device_lost()) {
    trace({.rung = "by_hand"}, [&] { return lesson.demonstration() ? Mistake() : "its result is wrong"; });
  }
  return true;
}

}  // namespace ladder
