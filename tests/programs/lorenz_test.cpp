// The Lorenz program against what is known of the system.
#include <algorithm>
#include <random>
#include <support/catch.hpp>
#include <support/gif_file.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

double fact(const char* name, const char* rung, const char* size, const char* method = "euler") {
  return answer_of("lorenz", {"--rung", rung, "--size", size, "--method", method}).at(name);
}

long points_in(const std::vector<uint8_t>& frame) {
  return std::count_if(frame.begin(), frame.end(), [](uint8_t ink) { return ink != 0; });
}

}  // namespace

TEST_CASE("the largest Lyapunov exponent is the published one") {
  for (const char* rung : {"one_launch", "cpu"}) {
    CHECK(std::abs(fact("lyapunov", rung, "1x1000000", "rk4") - 0.906) < 0.01);
    CHECK(std::abs(fact("lyapunov", rung, "1x1000000") - 1.04) < 0.01);
  }
}

// From (2, 0, 0), Euler goes to (1.8, 0.56, 0) and then to a z of 0.01 * 1.8 * 0.56.
TEST_CASE("the first two steps are those worked out on paper") {
  for (const char* rung : {"launch_per_step", "one_launch", "cpu"})
    CHECK(std::abs(fact("mean_z", rung, "1x2") - 0.01008 / 2) < 1e-8);
}

TEST_CASE("ensembles of any size, length and method") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const std::string size = std::to_string(2 + random() % 300) + "x" + std::to_string(1 + random() % 600);
    const Outcome outcome = run_right("lorenz", {"--size", size, "--method", trial % 2 ? "rk4" : "euler"});
    CHECK(outcome.rung("in_registers")["status"] == "ok");
    CHECK(outcome.rung("rescaled")["status"] == (trial % 2 ? "skipped" : "ok"));
  }
}

TEST_CASE("the rescaled step is accepted where its roundings have grown most") {
  run_right("lorenz", {"--size", "2^16x200", "--rung", "rescaled"});
}

TEST_CASE("the steps come from --steps, from the size, or by default") {
  const auto name = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--rung", "cpu"});
    return run_right("lorenz", arguments).first_case()["name"];
  };
  CHECK(name({"--size", "3"}) == "3x4096");
  CHECK(name({"--size", "3x5", "--method", "rk4"}) == "3x5-rk4");
  CHECK(name({"--size", "1", "--steps", "9"}) == "single-9");
  check_refused("lorenz", {"--sweep", "--steps", "9"}, "--steps");
  check_refused("lorenz", {"--size", "2x3x4"}, "expected TRAJECTORIES[xSTEPS]");
  check_refused("lorenz", {"--size", "1x2^24+1"}, "2^24 steps");
  check_refused("lorenz", {"--size", "2^22x2^21"}, "steps in all");
}

TEST_CASE("a cloud starts as a dot and spreads, on the card and on the CPU") {
  const Scratch scratch;
  for (const char* rung : {"rescaled", "cpu"}) {
    run_right("lorenz",
              {"--rung", rung, "--size", "1000x2000", "--frames", "20", "--output", scratch.path("a.gif")});
    const ladder::Animation film = read_gif(scratch.path("a.gif"));
    REQUIRE(film.frames.size() == 20);
    CHECK((points_in(film.frames.front()) >= 1 && points_in(film.frames.front()) <= 40));
    CHECK(points_in(film.frames.back()) > 500);
  }
}

TEST_CASE("a single path grows from frame to frame") {
  const Scratch scratch;
  run_right("lorenz", {"--size", "1x900", "--frames", "2", "--output", scratch.path("a.gif")});
  const ladder::Animation film = read_gif(scratch.path("a.gif"));
  CHECK(points_in(film.frames.at(0)) > 1000);
  CHECK(points_in(film.frames.at(1)) > points_in(film.frames.at(0)));
}
