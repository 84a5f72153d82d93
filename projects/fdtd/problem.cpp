#include "problem.hpp"

#include <cmath>
#include <ladder/matrix_file.hpp>
#include <numbers>

using namespace ladder;

namespace {

constexpr int least_side = 2 * border_depth + 40;

float time_step_of(const Case& chosen) {
  const double dt = chosen.real("--dt", 0.01, HUGE_VAL);
  if (dt <= 1 / std::numbers::sqrt2) return static_cast<float>(dt);
  throw UsageError(
      "--dt " + chosen.text("--dt") +
      ": unstable; the Courant limit in two dimensions is 1/sqrt(2) = 0.7071 of the time that light "
      "takes to cross a cell");
}

Case case_to_show(const Showing& showing) {
  const size_t scale = showing.is_live && on_gpu ? 2 : 1, steps = showing.has("--scene", "pulse") ? 400 : 900;
  const Size size =
      showing.is_live && !on_gpu ? Size{280, 220, steps} : Size{400 * scale, 320 * scale, steps};
  return {size, {{"--scene", "mirror"}, {"--frames", Film::is_animation(showing.path) ? "60" : "80"}}};
}

}  // namespace

Description Waves::describe() {
  Description waves = Simulation::describe("fdtd", "Electromagnetic waves", 256, 3 * sizeof(float), {1, 1});
  waves.sweep = squares(128, 8192, 4096, 256);
  waves.standard = {{on_gpu ? Size{8192, 8192, 256} : Size{480, 256, 32}}};
  waves.awkward = {{{1, 1, 1}},
                   {{2, 3, 2}},
                   {{4, 1, 4}},
                   {{31, 5, 3}},
                   {{33, 37, 2}, {{"--dt", "0.7"}}},
                   {{8, 131, 9}},
                   {{116, 3, 13}},
                   {{12, 9, 50}},
                   {{120, 121, 6}, {{"--scene", "lens"}}}};
  waves.options.insert(
      waves.options.end(),
      {Option::choice("--scene",
                      "What to simulate: random fields and materials (noise), a plane wave that meets a "
                      "mirror or a lens, or a pulse of light",
                      {"noise", "mirror", "lens", "pulse"}),
       Option::text("--dt", "The time step, as the fraction of a cell that light crosses in it", "0.5"),
       Option::text("--wavelength", "The wavelength of the light source, in cells", "20"),
       Option::output("--output-field", "Write the final electric field Ez as text, a row on each line")});
  waves.explained = {112, 64, 8};
  waves.case_for_output = case_to_show;
  return waves;
}

Waves::Waves(const Case& chosen)
    : SimulationOf(chosen, {{"Ez", "Hx", "Hy"}, ColorMap::tides()}),
      space{width, height, time_step_of(chosen)},
      wavelength(static_cast<float>(chosen.real("--wavelength", 6, 1000))),
      scene_(chosen.text("--scene")) {
  const bool is_noise = scene_ == "noise";
  if (!is_noise && std::min(width, height) < least_side)
    throw UsageError("--scene " + scene_ + " needs at least " + std::to_string(least_side) +
                     " cells each way");
  kinds_ = kinds_in_scene(scene_, width, height, chosen.seed);
  start_with(3 * cells(), [&, random = Random(chosen.seed)](size_t i) {
    // Metal would keep its first Ez for ever. The H beside it would then grow, and so would the tolerance.
    const bool is_ez_in_metal = i < cells() && kinds_[i] == metal;
    return is_noise && !is_ez_in_metal ? random.signed_unit(i) : 0;
  });
  table_ = material_table(space.dt);
  space.kinds = buffers.input("kinds", kinds_);
  space.table = buffers.input("table", table_);
}

// A sudden start would make short waves too, which the grid carries badly.
float Waves::source_at(int step) const {
  const double periods = static_cast<double>(first_step + step + 1) * space.dt / wavelength;
  const double swell =
      std::sin(std::numbers::pi / 2 * std::min(periods / 1.5, scene_ == "pulse" ? 2.0 : 1.0));
  return static_cast<float>(swell * swell * std::sin(2 * std::numbers::pi * periods));
}

Work Waves::work() const { return work_moving(2 * 3 * sizeof(float) + 1); }

Facts Waves::input() const { return {{"width", width}, {"height", height}, {"scene", scene_}}; }

Facts Waves::answer() const {
  double squares = 0;
  visit_device(end, cells(), [&](const std::vector<float>& piece, size_t) {
    for (const double ez : piece) squares += ez * ez;
    return true;
  });
  return {{"step", first_step + steps}, {"rms_ez", std::sqrt(squares / static_cast<double>(cells()))}};
}

void Waves::solve(Patch& patch) const {
  std::vector<double>&ez = patch.planes[0], &hx = patch.planes[1], &hy = patch.planes[2];
  for (int step = 0; step < steps; ++step) {
    patch.for_each_site([&](const Site& s) {
      const double keep = table_[kinds_[s.in_grid]].keep;
      hx[s.at()] = keep * (hx[s.at()] - space.dt * (ez[s.at(0, 1)] - ez[s.at()]));
      hy[s.at()] = keep * (hy[s.at()] + space.dt * (ez[s.at(1, 0)] - ez[s.at()]));
    });
    patch.for_each_site([&, source = double{source_at(step)}](const Site& s) {
      const Material material = table_[kinds_[s.in_grid]];
      const double curl = hy[s.at()] - hy[s.at(-1, 0)] - hx[s.at()] + hx[s.at(0, -1)];
      ez[s.at()] = material.keep * (ez[s.at()] + material.gain * curl) + material.drive * source;
    });
  }
}

void Waves::write_own_output(const std::string&, const std::string& path) const {
  save_matrix(path, download(end, cells()), width);
}
