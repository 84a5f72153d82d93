// The lesson API: name the rungs, then run.
#pragma once

#include <functional>
#include <ladder/blocks.hpp>
#include <ladder/problem.hpp>
#include <memory>
#include <string>
#include <vector>

namespace ladder {

struct Rung {
  std::string name;
  Blocks blocks;
  std::function<void(Problem&, unsigned block)> launch;
  Kind kind = Kind::kernel;
  // The rung's output is in the buffers' host twins, and the host's clock times it.
  bool ends_on_host = false;
  Settings condition{};

  // For a program of several problems: the rung is left out unless the option has that value.
  void only_with(const char* option, const char* value) { condition[option] = value; }
};

// An exercise with its problem's type erased, which lets the harness be compiled once.
struct Lesson {
  Description description;
  std::function<std::unique_ptr<Problem>(const Case&)> make_problem;
  std::vector<Rung> rungs{};
  std::function<bool()> demonstration{};
};

int run_lesson(const Lesson& lesson, int argc, const char* const* argv);

// A rung that loops on the host calls this. It skips the rung if its pace so far would take minutes.
void keep_pace(double fraction_done);

// Starts a named part of a rung. The work from here to the next call of part() is also timed separately.
void part(const char* name);

// The host cannot mark the parts of a graph or of a persistent kernel. There, the GPU writes to `stamps` the
// nanosecond at which each part begins. The last part is given the rest of the rung's time.
void stamped_parts(const std::vector<const char*>& names, const unsigned long long* stamps);

// Calls `queue_work`, which puts work into `stream`. In a run of its own, events around that work place it on
// the rung's timeline, which is stored and charted.
void on_timeline(const char* name, cudaStream_t stream, const std::function<void()>& queue_work);

// Prints text at once, and keeps the line of progress out of its way.
void stream_text(const std::string& text);

template <class ProblemType>
class Exercise {
 public:
  Exercise(int argc, const char* const* argv) : argc_(argc), argv_(argv) {}

  // `launch(problem, threads per block)` does all the work that the rung needs. All of it is timed.
  template <class Launch>
  Rung& rung(const char* name, Blocks blocks, Launch launch) {
    static_assert(std::is_invocable_v<Launch, ProblemType&, unsigned>, "a rung's launch has two parameters");
    lesson_.rungs.push_back({name, blocks, [=](Problem& problem, unsigned block) {
                               launch(static_cast<ProblemType&>(problem), block);
                             }});
    return lesson_.rungs.back();
  }

  // Like a rung, but the data starts and ends on the host, so `launch` also does the copies.
  template <class Launch>
  void round_trip(const char* name, Blocks blocks, Launch launch) {
    rung(name, blocks, launch).ends_on_host = true;
  }

  // `solve(problem)` does the job in plain C++, for comparison. It ignores --block.
  template <class Solve>
  void host_rung(const char* name, Solve solve) {
    round_trip(name, any_blocks, [=](ProblemType& problem, unsigned) { solve(problem); });
    lesson_.rungs.back().kind = Kind::host;
  }

  // Host code that is itself the lesson. It runs once, before the standard cases or the checks, and returns
  // whether its result was right.
  void demonstration(bool (*demonstrate)()) { lesson_.demonstration = demonstrate; }

  // Returns the program's exit status.
  int run() const { return run_lesson(lesson_, argc_, argv_); }

 private:
  int argc_;
  const char* const* argv_;
  Lesson lesson_{ProblemType::describe(), [](const Case& chosen) {
                   Problem::set_next_case(chosen);
                   return std::unique_ptr<Problem>(new ProblemType(chosen));
                 }};
};

}  // namespace ladder
