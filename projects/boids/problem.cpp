#include "problem.hpp"

#include <algorithm>
#include <cmath>

using namespace ladder;

namespace {

constexpr size_t most_boids = two_to_the(22);  // the cube is fixed, so work grows as the count squared
constexpr Camera camera{.target = {}, .reach = 146, .turn = 0.45f, .tilt = 0.35f};

unsigned count_of(const Case& chosen) {
  if (chosen.size.count() > most_boids)
    throw UsageError("--size " + chosen.size.text() + ": the limit is 2^22 boids");
  return chosen.size.count();
}

// A crowd is as dense as 100,000 boids in the whole cube, so that a small one has neighbours too.
std::vector<Boid> starting_flock(const Case& chosen) {
  const std::string& start = chosen.text("--start");
  const bool is_on_borders = start == "borders", is_at_corner = is_on_borders || start == "corner";
  const float crowd = std::min(1.0f, std::cbrt(static_cast<float>(chosen.size.count()) / 1e5f));
  const float reach = half_side * (start == "uniform" ? 1 : crowd);
  const Random places(chosen.seed), velocities(chosen.seed, 1);
  const auto place = [&](size_t i) {
    float x = reach * places.signed_unit(i);
    if (is_at_corner) x -= std::copysign(half_side, x);
    return is_on_borders ? std::round(x / (sight / 2)) * (sight / 2) : x;
  };
  const auto pace = [&](size_t i) { return top_speed / 2 * velocities.signed_unit(i); };

  std::vector<Boid> boids(chosen.size.count());
  for (size_t i = 0; i < boids.size(); ++i) {
    boids[i] = {{place(3 * i), place(3 * i + 1), place(3 * i + 2)},
                {pace(3 * i), pace(3 * i + 1), pace(3 * i + 2)}};
  }
  return boids;
}

double mean_speed(const std::vector<Boid>& boids) {
  double sum = 0;
  for (const Boid& boid : boids) sum += std::sqrt(dot(boid.velocity, boid.velocity));
  return sum / static_cast<double>(boids.size());
}

}  // namespace

Description Flock::describe() {
  const auto starting = [](size_t count, const char* start) { return Case{{count}, {{"--start", start}}}; };
  std::vector<Case> sweep;
  for (const size_t count :
       {5000, 7500, 10000, 15000, 20000, 30000, 50000, 100000, 200000, 500000, 1000000}) {
    sweep.push_back({{count}});
  }
  return {
      .name = "boids",
      .title = "A step of a flock",
      .standard = {{{1000000}}, {{5000}}},
      .most_on_cpu = two_to_the(14),
      .awkward = {{{1}},
                  starting(1, "borders"),
                  starting(2, "corner"),
                  starting(33, "crowd"),
                  starting(97, "borders"),
                  starting(131, "corner"),
                  starting(1031, "borders"),
                  starting(1025, "corner"),
                  {{3001}}},
      .footprint = {.device_bytes = 4 * sizeof(Boid) + 8 * sizeof(unsigned), .host_bytes = 6 * sizeof(Boid)},
      .options =
          {Option::choice(
               "--start",
               "Where the boids start: all over the cube (uniform), or in a crowd that is in the middle "
               "(crowd), across a corner (corner), or across a corner and on cell borders (borders)",
               {"uniform", "crowd", "corner", "borders"}),
           Option::integer("--steps", "Simulate this many steps, and check and time the last one", 1, 1,
                           1000000),
           Film::frames_option()},
      .output_help = Film::output_help,
      .score = Score::items("boid steps"),
      .forecasts = false,
      .explained = {1024},
      .explained_settings = {{"--start", "crowd"}},
      .sweep = {.sizes = sweep,
                .at_each_block = {{5000}},
                .blocks = {64, 128, 192, 256},
                .times_against = "boids"},
      .case_for_output =
          [](const std::string&) {
            return Case{{5000}, {{"--steps", "1200"}}};
          },
      .has_ceiling = false};  // A step moves few bytes, and its arithmetic depends on the rung.
}

Flock::Flock(const Case& chosen)
    : count(count_of(chosen)),
      primitives(std::max(count, most_cells + 1)),
      steps_(chosen.integer("--steps")),
      reference_(starting_flock(chosen)),
      first_speed_(mean_speed(reference_.before())),
      film_(chosen, ColorMap::wheel(), camera) {
  boids = buffers.input("boids", reference_.before());
  next = buffers.output<Boid>("next", count);
  in_order = buffers.output<Boid>("in_order", count);
  cells = buffers.output<unsigned>("cells", count);
  sorted_cells = buffers.output<unsigned>("sorted_cells", count);
  indices = buffers.output<unsigned>("indices", count);
  order = buffers.output<unsigned>("order", count);
  tickets = buffers.output<unsigned>("tickets", count);
  starts = buffers.output<unsigned>("starts", most_cells + 1);
  ends = buffers.output<unsigned>("ends", most_cells + 1);
  populations = buffers.output<unsigned>("populations", most_cells + 1);
}

void Flock::skip_if_all_pairs_are_too_many() const {
  if (count > two_to_the(on_gpu ? 21 : 15)) throw Skip("comparing every pair of boids would take too long");
}

Work Flock::work() const { return {.bytes = 2 * 6 * sizeof(float) * count, .items = count}; }

Facts Flock::input() const { return {{"boids", count}, {"mean_speed", first_speed_}}; }

Facts Flock::answer() const {
  return {{"step", static_cast<long long>(steps_)}, {"mean_speed", mean_speed(download(next, count))}};
}

Mistake Flock::find_mistake(Kind) const { return reference_.find_mistake(download(next, count)); }

bool Flock::play(const std::function<void()>& run_rung) {
  if (std::exchange(has_played_, true)) return false;
  const Boid* const first = boids;
  Boid* spare = buffers.output<Boid>("spare", count);
  const std::vector<size_t> moments = film_.moments(steps_);
  for (size_t step = 1; step <= steps_; ++step) {
    if (step > 1) {  // ping-pong: what the last step wrote is read, and the array that it read is free
      boids = next;
      std::swap(next, spare);
    }
    run_rung();
    if (std::binary_search(moments.begin(), moments.end(), step)) {
      film_.shoot([&](const Canvas& canvas) { draw_flock(canvas, next, count); });
    }
  }
  if (steps_ == 1) return false;
  buffers.overwrite_input(first, boids);  // the last step is now the problem, for every rung
  boids = first;
  reference_ = Reference(download(boids, count));
  return true;
}

void Flock::write_output(const std::string& path) const { film_.save(path); }
