// The fluid against flows that have been measured.
#include <cmath>
#include <random>
#include <support/catch.hpp>
#include <support/field.hpp>

// Ghia, Ghia and Shin (1982), at a Reynolds number of 100: heights, and u on the middle line there.
TEST_CASE("the lid-driven cavity has Ghia's velocities") {
  constexpr int side = 41;
  const Field u = field_of("fluid", {"--scene", "cavity", "--size", "43x43x7000", "--rung", "fused"});
  const std::pair<double, double> published[] = {{0.1016, -0.06434}, {0.2813, -0.15662}, {0.4531, -0.21090},
                                                 {0.6172, -0.13641}, {0.8516, 0.23151},  {0.9531, 0.68717}};
  for (const auto& [height, expected] : published) {
    const double row = 0.5 + (1 - height) * side;
    const auto above = static_cast<size_t>(row);
    const double got = std::lerp(u[above][21], u[above + 1][21], row - std::floor(row));
    CAPTURE(height, got);
    CHECK(std::abs(got - expected) < 0.01);
  }
}

// A cylinder's wake is steady below a Reynolds number of about 47.
TEST_CASE("a wake sheds vortices only if the flow is fast enough") {
  const auto lopsidedness = [](const char* reynolds) {
    const Field u = field_of(
        "fluid", {"--scene", "street", "--size", "120x48x1800", "--reynolds", reynolds, "--rung", "fused"});
    double most = 0;
    for (size_t y = 1; y < 24; ++y) {
      for (size_t x = 30; x < 100; ++x) most = std::max(most, std::abs(u[y][x] - u[48 - y][x]));
    }
    return most;
  };
  CHECK(lopsidedness("20") < 0.02);
  CHECK(lopsidedness("100") > 0.3);
}

TEST_CASE("tanks of any shape") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return std::to_string(1 + random() % most); };
  for (int trial = 0; trial < 10; ++trial)
    run_right("fluid", {"--size", up_to(80) + "x" + up_to(140) + "x" + up_to(13), "--seed", up_to(99),
                        "--reynolds", up_to(400)});
}

TEST_CASE("a flow that the lattice cannot hold is refused") {
  check_refused("fluid", {"--scene", "cavity", "--size", "42", "--reynolds", "1000"},
                "at this size the limit is 506");
  check_refused("fluid", {"--reynolds", "-1"}, "expected a number from 1");
}
