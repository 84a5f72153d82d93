#include "problem.hpp"

#include <ladder/baselines/ceilings.hpp>

#include "reference.hpp"

using namespace ladder;

namespace {

constexpr Camera camera{.target = {0, 0, 27}, .reach = 31, .turn = 0.35f, .tilt = 0};

const Case& within_limits(const Case& chosen) {
  const auto refuse = [&](const char* limit) {
    throw UsageError("size " + chosen.size.text() + ": the limit is " + limit);
  };
  if (chosen.size.rows() > two_to_the(28)) refuse("2^28 trajectories");
  if (chosen.size.columns() > two_to_the(24)) refuse("2^24 steps");
  if (chosen.size.count() > two_to_the(on_gpu ? 42 : 34))
    refuse(on_gpu ? "2^42 steps in all" : "2^34 steps in all, without a GPU");
  return chosen;
}

std::string name_of(const Case& c) {
  const std::string steps = std::to_string(c.size.columns());
  const std::string size = c.size.rows() == 1 ? "single-" + steps : Size{c.size.rows()}.text() + "x" + steps;
  return c.text("--method") == "rk4" ? size + "-rk4" : size;
}

Footprint footprint_of(const Case& c) {
  const auto vectors = static_cast<double>(c.size.rows() == 1 ? c.size.columns() + 1 : 2 * c.size.rows());
  return {vectors * sizeof(Vector3), 2 * vectors * sizeof(Vector3)};
}

// Shortens the run for a while, and restores the number of steps even if the rung throws Skip.
struct Shortened {
  int &steps, by;
  Shortened(int& whole, int fewer) : steps(whole), by(fewer) { steps -= by; }
  ~Shortened() { steps += by; }
};

Case case_for_output(const std::string& path) {
  return Film::is_animation(path) ? Case{{two_to_the(14), 1500}, {{"--frames", "180"}}} : Case{{1, 10000}};
}

}  // namespace

Description Lorenz::describe() {
  const Settings rk4{{"--method", "rk4"}};
  return {
      .name = "lorenz",
      .title = "The Lorenz system",
      .standard = {{{1, on_gpu ? 1000000 : 50000}}, {{two_to_the(22), 4096}}, {{two_to_the(22), 1024}, rk4}},
      .most_on_cpu = two_to_the(25),
      .awkward = {{{1, 1}},
                  {{1, 65}},
                  {{1, 3001}},
                  {{1, 131}, rk4},
                  {{2, 1}},
                  {{33, 63}},
                  {{31, 64}, rk4},
                  {{257, 7}},
                  {{1025, 65}},
                  {{97, 255}},
                  {{67, 193}, rk4},
                  {{131, 1500}}},
      .footprint = {},
      .options = {Option::choice("--method", "How to take a step", {"euler", "rk4"}), Film::frames_option()},
      .output_help = Film::output_help,
      .score = Score::items("steps"),
      .naming = {name_of, {"--method", "--frames"}},
      .footprint_of = footprint_of,
      .forecasts = false,
      .explained = {256, 64},
      .sweep = {.sizes = {{{1, 100000}}, {{1, 200000}}, {{1, 500000}}, {{1, 1000000}}},
                .at_each_block = {{two_to_the(22), 1024}},
                .times_against = "steps",
                .shows_memory = true},
      .steps = {.usual = 4096, .size_form = "TRAJECTORIES"},
      .case_for_output = case_for_output,
      .has_ceiling = false};
}

Lorenz::Lorenz(const Case& chosen)
    : count(within_limits(chosen).size.rows()),
      steps(static_cast<int>(chosen.size.columns())),
      method(chosen.text("--method") == "rk4" ? Method(Rk4()) : Euler()),
      film_(chosen, ColorMap::ember(), camera) {
  const float radius = is_single() ? 0 : cloud_radius;
  starts = buffers.input<Vector3>("starts", count, [=, random = Random(chosen.seed)](size_t i) {
    return Vector3{2, 0, 0} + radius * Vector3{random.signed_unit(3 * i), random.signed_unit(3 * i + 1),
                                               random.signed_unit(3 * i + 2)};
  });
  host_starts = buffers.host_twin(starts);
  points = buffers.output<Vector3>("points", point_count());
  host_points = buffers.host_twin(points);
}

// The fewest flops that we know of for a step: the rescaled one for Euler, and RK4 as it is written.
// Each step of a single trajectory waits for the one before, so only an ensemble can reach the FMA peak.
std::vector<Baseline> Lorenz::baselines() {
  if (is_single()) return {};
  return {fma_ceiling()};
}

Work Lorenz::work() const {
  const size_t all_steps = size_t{count} * steps, flops = std::holds_alternative<Euler>(method) ? 9 : 68;
  return {3 * sizeof(float) * (count + point_count()), flops * all_steps, all_steps};
}

Facts Lorenz::input() const { return {{"trajectories", count}, {"steps", steps}}; }

Facts Lorenz::answer() const {
  const std::vector<Vector3> got = download(points, point_count());
  double sum_z = 0;
  for (const Vector3& point : got) sum_z += point.z;
  Facts facts{{"mean_z", sum_z / static_cast<double>(got.size())}};
  if (is_single()) facts.emplace_back("lyapunov", lyapunov_exponent(method, got));
  return facts;
}

Mistake Lorenz::find_mistake(Kind) const {
  const std::vector<Vector3> from = download(starts, count), got = download(points, point_count());
  if (is_single()) return find_mistake_in_path(method, from[0], got);
  Mistake mistake = find_mistake_in_ends(method, from, got, steps);
  if (mistake || before_last_stretch_.empty()) return mistake;
  return find_mistake_in_last_stretch(method, before_last_stretch_, got);
}

void Lorenz::rehearse(const std::function<void()>& run_rung) {
  if (is_single() || steps <= most_short_steps) return;
  const Shortened shortened(steps, last_stretch);
  run_rung();
  before_last_stretch_ = download(points, std::min<size_t>(count, most_sampled));
}

bool Lorenz::play(const std::function<void()>& run_rung) {
  const std::vector<size_t> moments = film_.moments(steps);
  if (moments.empty() || std::exchange(has_played_, true)) return false;
  if (!is_single()) film_ensemble(moments, run_rung);
  run_rung();  // for the path; and the answer is that of an unbroken run
  if (is_single()) film_path(moments);
  return false;
}

void Lorenz::film_path(const std::vector<size_t>& moments) {
  for (const size_t moment : moments)
    film_.shoot([&](const Canvas& canvas) { draw_path(canvas, points, static_cast<int>(moment), steps); });
}

// Each frame is a short run, from where the last one ended.
void Lorenz::film_ensemble(const std::vector<size_t>& moments, const std::function<void()>& run_rung) {
  const Vector3 *const first = starts, *const host_first = host_starts;
  size_t done = 0;
  for (const size_t moment : moments) {
    steps = static_cast<int>(moment - done);
    done = moment;
    run_rung();
    film_.shoot([&](const Canvas& canvas) { draw_cloud(canvas, first, points, count); });
    starts = points;
    host_starts = host_points;
  }
  starts = first;
  host_starts = host_first;
  steps = static_cast<int>(done);
}

void Lorenz::write_output(const std::string& path) const { film_.save(path); }
