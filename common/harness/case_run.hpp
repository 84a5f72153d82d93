// One case from start to finish: make its input, check every rung, then time those that were right.
#pragma once

#include <functional>
#include <ladder/exercise.hpp>
#include <memory>
#include <vector>

#include "options.hpp"
#include "plan.hpp"
#include "progress.hpp"
#include "results.hpp"

namespace ladder {

// Throws DeviceError if a launch was refused or a kernel faulted.
void run_to_completion(const std::function<void()>& run);

class CaseRun {
 public:
  CaseRun(const Lesson& lesson, const Options& options, const PlannedCase& planned);

  // `made` may be the problem of an earlier run of the same case, which can take seconds to make.
  CaseResult run(std::unique_ptr<Problem> made = nullptr);
  std::unique_ptr<Problem> release_problem() { return spoiled_by_.empty() ? std::move(problem_) : nullptr; }

  // After a fault the device takes no more work from this process.
  bool has_lost_device() const { return has_lost_device_; }
  bool has_written_output() const { return has_written_output_; }

 private:
  enum class Attempt { first, after_timing };
  struct Contender {
    RungResult result;
    std::function<void()> run;  // A rung of the peer has none.
    bool has_parts = false, has_spans = false;
    uint64_t race_events = 0;
  };

  void check_kernels();
  void check_last_kernel();
  void check_kernel(const Rung& rung);
  Mistake run_in_block_that_fits(const Rung& rung, Contender& contender);
  void use_block(const Rung& rung, unsigned block, Contender& contender);
  void check_peer();
  void check_baseline(const Baseline& baseline);
  void judge(RungResult& result, const std::function<Mistake()>& attempt);
  void blame(RungResult& result, cudaError_t error);
  void run_for_problem(const Contender& contender);
  Mistake run_and_verify(const Contender& contender, Attempt attempt = Attempt::first);
  void skip_if_too_slow(const Rung& rung, unsigned block);
  Contender* last_to_run();
  bool play();
  void restore_last_output();
  bool has_any(Status status) const;
  Facts take_answer() const;
  void write_outputs();
  void show_to_profiler();
  void time_contenders();
  void check_again(Contender& kernel);

  const Lesson& lesson_;
  const Options& options_;
  const PlannedCase& planned_;
  Progress progress_;
  std::unique_ptr<Problem> problem_, trial_;
  std::vector<Contender> contenders_;
  std::string spoiled_by_;  // why no further rung can be judged on this case
  bool has_lost_device_ = false, has_written_output_ = false;
};

}  // namespace ladder
