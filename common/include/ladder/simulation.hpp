// A simulation's state is a grid of cells with its opposite edges joined. A rung advances it `steps` steps.
// A long run is checked on its first and last 256 steps (`usual_stretch`). One kernel runs the steps between.
#pragma once

#include <algorithm>
#include <ladder/exercise.hpp>
#include <ladder/film.hpp>
#include <ladder/patch.hpp>

namespace ladder {

// Calls launch(from, to, pass) `passes` times. The first pass reads `start`, each later pass reads what the
// one before it wrote, and the last pass writes `end`.
template <class T, class Launch>
void ping_pong(const T* start, T* end, T* spare, int passes, const Launch& launch) {
  const T* from = start;
  for (int pass = 0; pass < passes; ++pass) {
    T* to = (passes - pass) % 2 == 1 ? end : spare;
    launch(from, to, pass);
    from = to;
    keep_pace((pass + 1.0) / passes);
  }
}

class Simulation : public Problem {
 public:
  static constexpr int usual_stretch = on_gpu ? 256 : 40;

  int width, height;
  int steps;                 // the steps that a rung takes
  long long first_step = 0;  // the steps taken before the rung starts

  size_t cells() const { return static_cast<size_t>(width) * height; }

  // Runs the rung for `count` steps, and makes the result the new start state.
  virtual void advance(int count, const RunRung& run_rung);

  virtual void draw(const Canvas& canvas) const = 0;  // Draws the start state.
  Camera camera() const;
  const ColorMap& colors() const { return colors_; }

  Mistake find_mistake(Kind kind) const override;
  std::string remarks() const override;
  bool play(const RunRung& run_rung) override;
  void write_output(const std::string& path) const override;

 protected:
  struct Traits {
    std::vector<std::string> planes;  // the names of a cell's numbers, each a plane of the state
    ColorMap colors;
    int stretch = usual_stretch;  // the most steps that are checked at once
  };

  // The description that simulations share. A cell takes `state_bytes` per copy of the state, plus `other`.
  static Description describe(const char* name, const char* title, size_t usual_steps, double state_bytes,
                              Footprint other);

  // Sweeps square grids whose side doubles each time. Block sizes are tried on a side of `side_for_blocks`.
  static Sweep squares(size_t least_side, size_t most_side, size_t side_for_blocks, size_t steps);

  // The case's size is width x height x steps.
  Simulation(const Case& chosen, Traits traits);

  // The reference: advances the patch by `steps` steps, in doubles.
  virtual void solve(Patch& patch) const = 0;

  // Fills the patch from a state. Unless overridden, a state is its planes of floats, one after another.
  virtual void read(const void* state, Patch& patch) const;

  // The allowed error, as a fraction of the largest value.
  virtual double tolerance() const { return 0x1p-22 * (steps + 4); }

  double allowed_error() const;
  bool is_checked_whole() const { return expected().size() == 1; }

  virtual bool must_play() const { return all_steps_ > steps || film_.is_wanted(); }

  Work work_moving(double bytes_each_step) const;  // `bytes_each_step` is for one cell.
  bool is_filmed() const { return film_.is_wanted(); }
  void use_state(const void* start, const void* end, size_t bytes);

 private:
  const std::vector<Patch>& expected() const;

  std::vector<std::string> planes_;
  ColorMap colors_;
  int all_steps_;
  Film film_;
  const void *start_ = nullptr, *end_ = nullptr;
  size_t state_bytes_ = 0;
  bool has_played_ = false;
  mutable std::vector<Patch> expected_;
};

template <class T>
class SimulationOf : public Simulation {
 public:
  const T* start;
  T *end, *spare;

  // Calls launch(from, to, step) for each step.
  template <class Launch>
  void each_step(const Launch& launch) {
    ping_pong(start, end, spare, steps, launch);
  }

  // Runs fused steps: calls launch(from, to, step, count), where count is `most` while that many steps are
  // left, and then 1. The count is a std::integral_constant, so it can be a kernel's template argument.
  template <int most, class Launch>
  void each_leap(const Launch& launch) {
    const int leaps = steps / most;
    ping_pong(start, end, spare, leaps + steps % most, [&](const T* from, T* to, int pass) {
      if (pass < leaps) return launch(from, to, pass * most, std::integral_constant<int, most>());
      launch(from, to, leaps * most + pass - leaps, std::integral_constant<int, 1>());
    });
  }

  Mistake find_mistake(Kind kind) const override {
    if (Mistake mistake = Simulation::find_mistake(kind)) return mistake;
    return is_checked_whole() ? std::nullopt : compare_with_first_end();
  }

 protected:
  using Simulation::Simulation;

  template <class ValueAt>
  void start_with(size_t count, const ValueAt& value_at) {
    start = buffers.input<T>("start", count, value_at);
    end = buffers.output<T>("end", count);
    spare = buffers.output<T>("spare", count);
    use_state(start, end, count * sizeof(T));
    count_ = count;
  }

 private:
  // The reference covers only patches of a large grid. For the rest, all runs must agree with the first.
  Mistake compare_with_first_end() const {
    if (first_end_began_at_ != first_step) {
      first_end_ = download(end, count_);
      double largest = 0;
      for (const double value : first_end_) largest = std::max({largest, value, -value});
      either_may_err_ = {2 * std::max(allowed_error(), tolerance() * largest)};
    }
    const Mistake mistake = compare(
        "end", end, count_, [&](size_t i) { return first_end_[i]; }, either_may_err_);
    if (mistake) return *mistake + ", by the first run that was right in its patches";
    first_end_began_at_ = first_step;
    return std::nullopt;
  }

  size_t count_ = 0;
  mutable std::vector<T> first_end_;
  mutable Tolerance either_may_err_;
  mutable long long first_end_began_at_ = -1;
};

}  // namespace ladder
