// A problem is one case's inputs and outputs on the device, with the means to judge a rung's work on them.
// A problem type derives from this, is constructed from a Case, and has `static Description describe()`.
#pragma once

#include <concepts>
#include <functional>
#include <ladder/buffers.hpp>
#include <ladder/case.hpp>
#include <ladder/errors.hpp>
#include <ladder/random.hpp>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ladder {

enum class Kind { kernel, library, ceiling, host, learner };

// The least work that the problem needs, whichever rung solves it.
struct Work {
  size_t bytes = 0, flops = 0, items = 0;
  size_t passes = 1;  // `bytes` counts the data once per pass. A rung may fuse the passes into one.
};

// An id may need all 64 bits. It has its own type so that every other integer in a Fact is a long long.
struct Id {
  unsigned long long value;
};

using FactValue =
    std::variant<long long, double, std::string, Id, std::vector<std::string>, std::vector<long long>>;

// A Fact that is a list is stored, but may be too long to print. Problem::remarks may show it.
struct Fact : FactValue {
  Fact() = default;
  // Given an int, nvcc 12 cannot choose between the variant's long long and its double.
  template <std::integral Whole>
  Fact(Whole whole) : FactValue(static_cast<long long>(whole)) {
    static_assert(std::numeric_limits<Whole>::digits < 64,
                  "cast it to long long, or make a ladder::Id of it");
  }
  template <std::convertible_to<FactValue> Value>
  Fact(Value value) requires(!std::integral<Value>) : FactValue(std::move(value)) {}
};
using Facts = std::vector<std::pair<std::string, Fact>>;

// A chart of the data itself, such as a sound before and after.
struct Panel {
  std::string x_label, y_label;
  std::vector<double> x{};
  std::vector<std::pair<std::string, std::vector<double>>> curves{};  // each has a name, and a y for every x
};

// What rungs are measured against. A library's output is checked like a kernel's; a ceiling has none.
struct Baseline {
  static Baseline missing(const char* name, Kind kind, const char* reason);

  std::string name;
  Kind kind;
  std::function<void()> run;
  size_t ceiling_bytes = 0, ceiling_flops = 0;
};

// Stands in for the functions that make a library's baselines, in a build without that library.
struct MissingLibrary {
  template <class... Arguments>
  Baseline operator()(const Arguments&...) const {
    return Baseline::missing(name, Kind::library, on_gpu ? "built without this library" : "needs a GPU");
  }

  const char* name;
};

constexpr MissingLibrary without_library(const char* name) { return {name}; }

using RunRung = std::function<void()>;

class Problem {
 public:
  Problem();
  virtual ~Problem();

  // These four have defaults, which follow from the arrays that the constructor declares.
  virtual Work work() const;
  virtual Facts input() const;
  // The answer is read from the output on the device, never from the reference.
  virtual Facts answer() const;
  virtual Mistake find_mistake(Kind kind) const;

  virtual std::vector<Baseline> baselines();  // The harness adds the ceiling.
  virtual std::string remarks() const;        // These lines are printed under the table.
  virtual std::vector<Panel> panels() const;
  virtual void write_output(const std::string& /*path*/) const {}
  virtual void write_own_output(const std::string& /*option*/, const std::string& /*path*/) const {}

  // Before a rung is checked, a problem may run it on other settings, to gather evidence for find_mistake.
  // `explain` leaves this out.
  virtual void rehearse(const RunRung& /*run_rung*/) {}

  // Once every rung has proved right, a simulation may run the last one as often as it likes, to record
  // frames or to reach a later step. The outputs hold that rung's results when play begins. If play returns
  // true, the rungs are checked again, and timed, from the step that it reached.
  virtual bool play(const RunRung& /*run_rung*/) { return false; }

  // The harness calls this before it makes a problem, so that no constructor has to pass its Case on.
  static void set_next_case(const Case& chosen);

  // The memory of each thing that the constructor has declared, in order.
  std::vector<Footprint> footprints() const;

  Buffers buffers;

 protected:
  // An array on the device, with seeded values from `least` to `most`.
  template <class T>
  const T* random_input(const char* name, size_t count, double least, double most);

  // An array on the device that each rung must fill.
  template <class T>
  T* output(const char* name, size_t count);

  // Scratch memory on the device. It is uninitialised, and is neither checked nor counted as work.
  template <class T>
  T* workspace(const char* name, size_t count) {
    workspace_bytes_ += count * sizeof(T);
    return buffers.output<T>(name, count);
  }

  // An input's values, for the reference. The host cannot read the device's memory directly.
  template <class T>
  std::vector<T> host_copy(const T* array);

  // `reference` computes what `array` should hold, in plain C++ on the host, starting from zeros. It runs
  // once, now, and the array is compared with its result after each rung.
  template <class T>
  void expect(const T* array, Tolerance tolerance, const std::function<void(std::span<double>)>& reference);

  size_t flops = 0;  // The constructor sets this if it wants the arithmetic counted.

 private:
  Size size_;
  uint64_t seed_, random_inputs_ = 0;
  size_t workspace_bytes_ = 0;
  std::vector<size_t> host_bytes_;
  std::vector<std::string> unchecked_outputs_;
  std::vector<std::function<Mistake()>> checks_;
  std::function<Fact()> sum_of_first_output_;
};

template <class T>
const T* Problem::random_input(const char* name, size_t count, double least, double most) {
  return buffers.input<T>(name, count, [=, random = Random(seed_, random_inputs_++)](size_t i) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(random.between<int64_t>(least, most, i));
    } else {
      return static_cast<T>((least + most) / 2 + (most - least) / 2 * random.signed_unit(i));
    }
  });
}

template <class T>
T* Problem::output(const char* name, size_t count) {
  T* array = buffers.output<T>(name, count);
  unchecked_outputs_.emplace_back(name);
  if constexpr (std::is_constructible_v<float, T>) {
    if (!sum_of_first_output_) sum_of_first_output_ = [=] { return Fact(sum_of<Widened<T>>(array, count)); };
  }
  return array;
}

template <class T>
std::vector<T> Problem::host_copy(const T* array) {
  host_bytes_.push_back(buffers.bytes_of(array));
  return download(array, host_bytes_.back() / sizeof(T));
}

template <class T>
void Problem::expect(const T* array, Tolerance tolerance,
                     const std::function<void(std::span<double>)>& reference) {
  std::erase(unchecked_outputs_, buffers.name_of(array));
  if (is_predicted()) return;
  std::vector<double> want(buffers.bytes_of(array) / sizeof(T));
  host_bytes_.push_back(want.size() * sizeof(double));
  reference(want);
  checks_.push_back([=, name = buffers.name_of(array), want = std::move(want)] {
    return compare(
        name, array, want.size(), [&](size_t i) { return want[i]; }, tolerance);
  });
}

// The harness has these templates compiled and optimised already, so a lesson builds sooner and fills its
// arrays faster.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LADDER_PROBLEM_MEMBERS(prefix, T)                                                 \
  prefix template const T* Problem::random_input<T>(const char*, size_t, double, double); \
  prefix template T* Problem::output<T>(const char*, size_t);                             \
  prefix template std::vector<T> Problem::host_copy(const T*);                            \
  prefix template void Problem::expect(const T*, Tolerance, const std::function<void(std::span<double>)>&);
#define LADDER_FOR_USUAL_TYPES(prefix)      \
  LADDER_PROBLEM_MEMBERS(prefix, float)     \
  LADDER_PROBLEM_MEMBERS(prefix, int)       \
  LADDER_PROBLEM_MEMBERS(prefix, unsigned)  \
  LADDER_PROBLEM_MEMBERS(prefix, long long) \
  LADDER_PROBLEM_MEMBERS(prefix, uint8_t)
// NOLINTEND(bugprone-macro-parentheses)
LADDER_FOR_USUAL_TYPES(extern)

}  // namespace ladder
