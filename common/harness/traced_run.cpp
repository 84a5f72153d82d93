// A lesson's run under `./ladder explain`: small cases, a section of the report for each rung, and no timing.
#include <cstdio>
#include <ladder/files.hpp>
#include <ladder/simulator/tracing.hpp>

#include "backend.hpp"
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
    cudaGetLastError();  // Clear the error, or the next rung would be blamed too.
    if (error.error == cudaErrorLaunchTimeout) return {Status::wrong, "a kernel does not end"};
    return {Status::wrong, std::string("a launch or call failed: ") + error.what()};
  }
}

// common/launcher/explain/diagnosis.py reads the labels.
Status in_section(const simulator::Labels& labels, bool is_counted, const std::function<Mistake()>& attempt) {
  simulator::begin_section(labels, is_counted);
  const Verdict verdict = judge(attempt);
  simulator::label_section({{"status", name_of(verdict.status)}, {"reason", verdict.reason}});
  return verdict.status;
}

// The tracer follows the lesson's own code, and not the harness's.
void trace(const std::function<void()>& run) {
  struct Tracing {
    Tracing() { simulator::resume_tracing(); }
    ~Tracing() {
      cudaDeviceSynchronize();  // A rung that throws may have left work in the queue.
      simulator::pause_tracing();
    }
  } const tracing;
  run_to_completion(run);
}

Mistake run_and_verify(const Rung& rung, unsigned block, Problem& problem) {
  skip_unless_taken(rung, block);
  problem.buffers.for_each_array([&](const std::string& name, void* array, bool is_output) {
    simulator::name_allocation(array, name);
    if (is_output && !problem.buffers.is_in_place(array)) simulator::mark_as_unwritten(array);
  });
  problem.buffers.restore_starts();
  trace([&] { rung.launch(problem, block); });
  if (rung.ends_on_host) problem.buffers.adopt_twin_outputs();
  const Mistake changed = problem.buffers.find_changed_input();
  return changed ? changed : problem.find_mistake(rung.kind);
}

bool is_device_lost() { return cudaDeviceSynchronize() != cudaSuccess; }

void trace_case(const Lesson& lesson, const Options& options, const PlannedCase& planned, bool is_counted) {
  std::unique_ptr<Problem> problem;
  for (const Rung& rung : lesson.rungs) {
    if (rung.kind == Kind::host || !options.runs(rung, planned.input)) continue;
    for (const unsigned block : planned.blocks_for(rung.blocks, !is_counted)) {
      if (is_device_lost()) return;
      if (!problem) problem = lesson.make_problem(planned.input);
      const size_t elements = planned.input.is_generated() ? planned.input.size.count() : 0;
      const Status status = in_section({{"rung", rung.name},
                                        {"case", planned.name},
                                        {"elements", std::to_string(elements)},
                                        {"bytes", std::to_string(problem->work().bytes)},
                                        {"block", std::to_string(block)}},
                                       is_counted, [&] { return run_and_verify(rung, block, *problem); });
      if (status == Status::wrong) problem.reset();  // A wrong rung may have changed the input.
    }
  }
}

}  // namespace

bool run_if_traced(const Lesson& lesson, const Options& options) {
  if (!simulator::is_traced()) return false;
  simulator::pause_tracing();
  if (options.check || options.sweep || options.shapes || options.record || !options.outputs().empty()) {
    throw UsageError("--check, --sweep, --shapes, --record and --output are for ./ladder run");
  }
  Buffers::use_guard_bands(false);  // the tracer knows where each array ends
  const std::vector<PlannedCase> plan =
      with_rungs_to_run(plan_trace(lesson.description, options), lesson, options);
  for (const PlannedCase& planned : plan) {
    require_memory_for(planned.input, lesson.description);
    trace_case(lesson, options, planned, &planned == &plan.front());
  }
  std::fputs(describe_inputs().c_str(), stdout);
  if (lesson.demonstration && options.is_plain() && !is_device_lost()) {
    in_section({{"rung", "by_hand"}}, false, [&] {
      bool is_right = false;
      trace([&] { is_right = lesson.demonstration(); });
      return is_right ? Mistake() : "its result is wrong";
    });
  }
  return true;
}

}  // namespace ladder
