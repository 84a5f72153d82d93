// The waves against optics.
#include <algorithm>
#include <cmath>
#include <random>
#include <support/catch.hpp>
#include <support/field.hpp>

namespace {

Field ez_after(const char* scene, const std::string& size, int steps, const char* dt = "0.5") {
  return field_of("fdtd", {"--scene", scene, "--size", size, "--steps", std::to_string(steps), "--dt", dt,
                           "--rung", "in_registers"});
}

// Where the row is highest, from `first` to before `end`: the top of a parabola through three cells.
double crest_in(const std::vector<double>& row, int first, int end) {
  const auto top = std::max_element(row.begin() + first, row.begin() + end);
  return static_cast<double>(top - row.begin()) + (top[1] - top[-1]) / (2 * (2 * top[0] - top[1] - top[-1]));
}

// From two moments a quarter of a period apart.
std::vector<double> intensity_on_axis(const char* scene, const std::string& size, int steps) {
  const Field now = ez_after(scene, size, steps), later = ez_after(scene, size, steps + 10);
  std::vector<double> intensity = now[now.size() / 2];
  for (size_t x = 0; x < intensity.size(); ++x)
    intensity[x] = std::pow(std::hypot(intensity[x], later[now.size() / 2][x]), 2);
  return intensity;
}

}  // namespace

TEST_CASE("a wave crosses a cell in a time of 1, whatever the time step") {
  for (const auto& [dt, steps_in_50] : {std::pair("0.5", 100), std::pair("0.625", 80)}) {
    const double early = crest_in(ez_after("pulse", "340x160", 2 * steps_in_50, dt)[80], 230, 250);
    const double late = crest_in(ez_after("pulse", "340x160", 3 * steps_in_50, dt)[80], 280, 299);
    CAPTURE(dt, early, late);
    CHECK(std::abs((late - early) / 50 - 1) < 0.01);
  }
}

TEST_CASE("a parabolic mirror focuses at its focal length") {
  constexpr int vertex = 280 - 50, focal_length = 280 / 4;
  const std::vector<double> intensity = intensity_on_axis("mirror", "280x280", 700);
  const double focus = crest_in(intensity, 60, vertex);
  CAPTURE(focus);
  CHECK(std::abs(vertex - focus - focal_length) < 5);  // a quarter of a wavelength
  CHECK(intensity[std::lround(focus)] > 9);            // the plane wave's is 1
}

TEST_CASE("a lens focuses behind itself") {
  const std::vector<double> intensity = intensity_on_axis("lens", "300x240", 620);
  const double focus =
      crest_in(intensity, 60, 259);  // a thin lens at 100, of radius 120 and index 1.5, gives 220
  CAPTURE(focus, intensity[std::lround(focus)]);
  CHECK((focus > 180 && focus < 230 && intensity[std::lround(focus)] > 4));
}

// In the larger grid, no echo has yet come back to the middle.
TEST_CASE("the border reflects less than 1%") {
  constexpr int small = 200, large = 400, inset = (large - small) / 2;
  const Field arriving = ez_after("pulse", "400", 190);
  const double incident =
      std::abs(*std::max_element(arriving[large / 2].begin() + large / 2 + 55, arriving[large / 2].end()));
  for (const int steps : {260, 340, 420, 500}) {
    const Field bordered = ez_after("pulse", "200", steps), open = ez_after("pulse", "400", steps);
    double echo = 0;
    for (int y = 40; y < small - 40; ++y) {
      for (int x = 40; x < small - 40; ++x)
        echo = std::max(echo, std::abs(bordered[y][x] - open[inset + y][inset + x]));
    }
    CAPTURE(steps, echo, incident);
    CHECK(echo < 0.01 * incident);
  }
}

TEST_CASE("fields of any shape") {
  std::mt19937 random(1);
  const auto up_to = [&](int most, int unit = 1) { return std::to_string(unit * (1 + random() % most)); };
  for (int trial = 0; trial < 10; ++trial)
    run_right("fdtd", {"--size", up_to(70, trial % 4 ? 4 : 1) + "x" + up_to(140) + "x" + up_to(13), "--seed",
                       up_to(99)});
}

TEST_CASE("an unstable time step is refused with the Courant limit") {
  check_refused("fdtd", {"--dt", "0.7072"}, "Courant limit in two dimensions is 1/sqrt(2) = 0.7071");
  run_right("fdtd", {"--dt", "0.7071", "--size", "16x16x2000"});
  for (const char* dt : {"0", "nan", "0,5", "fast"}) check_refused("fdtd", {"--dt", dt}, "expected a number");
  check_refused("fdtd", {"--scene", "lens", "--size", "99"}, "needs at least 120 cells each way");
}
