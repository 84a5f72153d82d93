// A lesson's run under `./ladder predict`: the cases that a GPU would time, and no check of their results.
#include <cstdio>
#include <ladder/files.hpp>
#include <ladder/simulator/predicting.hpp>

#include "backend.hpp"
#include "case_run.hpp"
#include "plan.hpp"

namespace ladder {
namespace {

// common/launcher/predict/report.py reads the labels.
simulator::Labels run_rung(const Rung& rung, unsigned block, Problem& problem) {
  std::string obstacle;
  try {
    skip_unless_taken(rung, block);
    run_to_completion([&] { rung.launch(problem, block); });
  } catch (const std::exception& error) {
    obstacle = error.what();
    cudaDeviceSynchronize();
    cudaGetLastError();
  }
  return {{"obstacle", obstacle}};
}

void predict_case(const Lesson& lesson, const Options& options, const PlannedCase& planned) {
  const std::unique_ptr<Problem> problem = lesson.make_problem(planned.input);
  const Work work = problem->work();
  const Score& score = lesson.description.score;
  for (const Rung& rung : lesson.rungs) {
    if (rung.kind == Kind::host || !options.runs(rung, planned.input)) continue;
    if (cudaDeviceSynchronize() != cudaSuccess) return;
    const unsigned block = planned.blocks_for(rung.blocks, false).front();
    simulator::predict_section({{"rung", rung.name},
                                {"case", planned.name},
                                {"block", std::to_string(block)},
                                {"title", lesson.description.title},
                                {"score_of", score.of},
                                {"score_unit", score.unit},
                                {"score_per_second", std::to_string(score.per_second)},
                                {"bytes", std::to_string(work.bytes)},
                                {"flops", std::to_string(work.flops)},
                                {"items", std::to_string(work.items)}},
                               [&] { return run_rung(rung, block, *problem); });
  }
}

}  // namespace

bool is_predicted() { return simulator::is_predicting(); }

bool run_if_predicted(const Lesson& lesson, const Options& options) {
  if (!is_predicted()) return false;
  simulator::pause_tracing();
  if (options.check || options.sweep || options.shapes || options.record || options.profile ||
      !options.outputs().empty())
    throw UsageError("--check, --sweep, --shapes, --record, --profile and --output are for ./ladder run");
  Buffers::use_guard_bands(false);
  const Description& description = lesson.description;
  for (const PlannedCase& planned :
       with_rungs_to_run(plan_cases(description, options, free_memory()), lesson, options)) {
    require_memory_for(planned.input, description);
    predict_case(lesson, options, planned);
  }
  std::fputs(describe_inputs().c_str(), stdout);
  return true;
}

}  // namespace ladder
