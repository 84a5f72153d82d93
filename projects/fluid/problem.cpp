#include "problem.hpp"

#include <algorithm>
#include <ladder/matrix_file.hpp>
#include <tuple>

#include "scenes.hpp"

using namespace ladder;

namespace {

float relaxation_of(const Case& chosen, double length) {
  const double viscosity = drive_speed * length / chosen.real("--reynolds", 1, 100000);
  if (viscosity >= Fluid::least_viscosity) return Fluid::relaxation_for(viscosity);
  throw UsageError(
      "--reynolds " + chosen.text("--reynolds") + ": unstable; at this size the limit is " +
      std::to_string(static_cast<int>(drive_speed * std::max(length, 0.0) / Fluid::least_viscosity)));
}

Case case_to_show(const Showing& showing) {
  const size_t scale = showing.is_live && on_gpu ? 4 : 1;
  if (showing.has("--scene", "cavity")) return {{64 * scale + 2, 64 * scale + 2, 10000}};
  return {{288 * scale, 96 * scale, 3600}, {{"--scene", "street"}}};
}

// One cell of the reference. It is written from the textbook's formulas, and shares only the numbering.
void collide(double (&f)[directions], uint8_t kind, double relaxation) {
  constexpr double speed = drive_speed;
  const auto weight = [](int d) { return (dx_of(d) == 0 ? 4.0 : 1.0) * (dy_of(d) == 0 ? 4.0 : 1.0) / 36; };
  if (kind == wall || kind == lid) {
    std::reverse(f, f + directions);
    for (int d = 0; kind == lid && d < directions; ++d) f[d] += 6 * weight(d) * dx_of(d) * speed;
    return;
  }
  double density = 0, u = 0, v = 0;
  for (int d = 0; d < directions; ++d) {
    density += f[d];
    u += dx_of(d) * f[d];
    v += dy_of(d) * f[d];
  }
  std::tie(density, u, v) =
      kind == inlet ? std::tuple(1.0, speed, 0.0) : std::tuple(density, u / density, v / density);
  for (int d = 0; d < directions; ++d) {
    const double along = dx_of(d) * u + dy_of(d) * v;
    const double settled =
        weight(d) * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (u * u + v * v));
    f[d] = kind == inlet ? settled : f[d] + relaxation * (settled - f[d]);
  }
}

}  // namespace

Description Fluid::describe() {
  Description fluid =
      Simulation::describe("fluid", "A fluid on a lattice", 64, sizeof(Populations), {1, 1 + sizeof(float)});
  fluid.sweep = squares(128, 8192, 4096, 64);
  fluid.standard = {{on_gpu ? Size{8192, 8192, 64} : Size{240, 128, 32}}};
  fluid.awkward = {{{1, 1, 1}},
                   {{2, 3, 2}},
                   {{24, 1, 4}},
                   {{25, 5, 5}},
                   {{33, 37, 2}},
                   {{3, 67, 8}},
                   {{7, 5, 50}},
                   {{12, 13, 9}, {{"--scene", "cavity"}}},
                   {{19, 18, 6}, {{"--scene", "street"}, {"--reynolds", "20"}}}};
  fluid.options.insert(
      fluid.options.end(),
      {Option::choice("--scene",
                      "What to simulate: random flow and walls (noise), a stream past an obstacle (street), "
                      "or a box with a sliding lid (cavity)",
                      {"noise", "street", "cavity"}),
       Option::text("--reynolds", "The Reynolds number: speed times size, divided by viscosity", "100"),
       Option::output(
           "--output-field",
           "Write the final rightward velocity as text, divided by the speed of the stream or the lid")});
  fluid.explained = {96, 64, 4};
  fluid.plays_on_cpu = "fused";
  fluid.case_for_output = case_to_show;
  return fluid;
}

Fluid::Fluid(const Case& chosen)
    : SimulationOf(chosen, {{"f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8"}, ColorMap::tides()}),
      scene_(chosen.text("--scene")) {
  const Scene scene(scene_, width, height, chosen.seed);
  length_ = scene.length();
  tank = {width, height, cells(), nullptr, relaxation_of(chosen, length_)};
  start_with(directions * cells(),
             [&](size_t i) { return equilibrium(scene.flow_at(i % cells()), i / cells()); });
  tank.kinds = buffers.input<uint8_t>("kinds", cells(), [&](size_t i) { return scene.kind_at(i); });
  kinds_ = download(tank.kinds, cells());
}

Work Fluid::work() const { return work_moving(2 * sizeof(Populations)); }

Facts Fluid::input() const { return {{"width", width}, {"height", height}, {"scene", scene_}}; }

// Downloads the state a piece at a time, since all of it may not fit on the host.
std::vector<float> Fluid::last_u() const {
  std::vector<float> u(cells());
  for (size_t first = 0; first < cells(); first += piece_elements / 16) {
    std::vector<Populations> piece(std::min(piece_elements / 16, cells() - first));
    for (int d = 0; d < directions; ++d) {
      const std::vector<float> plane = download(end + d * cells() + first, piece.size());
      for (size_t i = 0; i < piece.size(); ++i) piece[i].of[d] = plane[i];
    }
    for (size_t i = 0; i < piece.size(); ++i) {
      const uint8_t kind = kinds_[first + i];
      u[first + i] = kind == wall ? 0 : kind == lid ? 1 : flow_of(piece[i]).u / drive_speed;
    }
  }
  return u;
}

Facts Fluid::answer() const {
  const std::vector<float> u = last_u();
  const auto [least, most] = std::minmax_element(u.begin(), u.end());
  return {{"step", first_step + steps}, {"least_u", double{*least}}, {"most_u", double{*most}}};
}

void Fluid::solve(Patch& patch) const {
  Patch::Planes next = patch.planes;
  for (int step = 0; step < steps; ++step, patch.planes.swap(next)) {
    patch.for_each_site([&](const Site& site) {
      double f[directions];
      for (int d = 0; d < directions; ++d) f[d] = patch.planes[d][site.at(-dx_of(d), -dy_of(d))];
      collide(f, kinds_[site.in_grid], tank.relaxation);
      for (int d = 0; d < directions; ++d) next[d][site.at()] = f[d];
    });
  }
}

void Fluid::write_own_output(const std::string&, const std::string& path) const {
  save_matrix(path, last_u(), width);
}
