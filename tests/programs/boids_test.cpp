// The boids program: its rungs against each other, its long flights and its pictures.
#include <ladder/image.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/gif_file.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

const char* const grid_rungs[] = {"scattered_grid", "coherent_grid", "coherent_27_cells",
                                  "counting_sort",  "thin_rows",     "shared_search"};

double speed_after(const char* rung, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--rung", rung});
  return answer_of("boids", arguments).at("mean_speed");  // a NaN would be null, and throw
}

}  // namespace

TEST_CASE("a lone boid keeps its speed on every rung") {
  const std::vector<std::string> lone{"--size", "1", "--start", "borders", "--steps", "20"};
  const double at_first = run_right("boids", lone).first_case()["input"]["mean_speed"];
  CHECK(at_first > 0);
  CHECK(speed_after("brute_force", lone) == at_first);
  for (const char* rung : grid_rungs) CHECK(speed_after(rung, lone) == at_first);
}

// These positions are multiples of 2.5, so distances are exact and no pair is in doubt.
TEST_CASE("on cells' borders and the cube's faces, the grids agree with brute force") {
  const std::vector<std::string> on_borders{"--size", "700", "--start", "borders"};
  const double expected = speed_after("brute_force", on_borders);
  for (const char* rung : grid_rungs) CHECK(std::abs(speed_after(rung, on_borders) - expected) < 1e-7);
}

TEST_CASE("a boid that a rounding has left outside the cube is still found") {
  for (const char* seed : {"52", "114"})
    run_right("boids", {"--size", "4000", "--start", "borders", "--steps", "2", "--seed", seed, "--rung",
                        "thin_rows,shared_search"});
}

TEST_CASE("flocks of any size, start and age") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return std::to_string(1 + random() % most); };
  for (const char* start : {"uniform", "crowd", "corner", "borders"}) {
    const Outcome outcome = run_right("boids", {"--size", up_to(900), "--start", start, "--steps", up_to(40),
                                                "--seed", up_to(999), "--block", up_to(300)});
    const unsigned block = outcome.rung("thin_rows")["block"];
    for (const nlohmann::json& rung : outcome.first_case()["rungs"]) {
      const bool takes_block = rung["name"] != "shared_search" || (block % 32 == 0 && block <= 224);
      CHECK(rung["status"] == (takes_block ? "ok" : "skipped"));
    }
  }
}

TEST_CASE("a warp's shared search, in flocks that are sparse or dense, and across the faces") {
  std::mt19937 random(2);
  const auto up_to = [&](int most) { return std::to_string(1 + random() % most); };
  for (const char* start : {"uniform", "crowd", "corner", "borders"}) {
    run_right("boids", {"--size", up_to(3000), "--start", start, "--steps", up_to(6), "--seed", up_to(999),
                        "--block", std::to_string(32 * (1 + random() % 7)), "--rung", "shared_search"});
  }
}

TEST_CASE("a flock gathers speed as it aligns, and flies alike every time") {
  const std::vector<std::string> flight{"--size", "300", "--start", "crowd", "--steps", "150"};
  const double speed = speed_after("thin_rows", flight);
  CHECK((speed > 0.8 && speed <= 1.000001));
  CHECK(speed_after("thin_rows", flight) == speed);
}

TEST_CASE("at every block size, the input is the flock before it flew") {
  const nlohmann::json cases =
      run_right("boids", {"--size", "99", "--start", "crowd", "--steps", "9", "--block", "32,64"})
          .results["cases"];
  CHECK(cases[0]["input"] == cases[1]["input"]);
}

TEST_CASE("a flock is filmed, or photographed") {
  const Scratch scratch;
  run_right("boids", {"--size", "200", "--steps", "30", "--frames", "3", "--output", scratch.path("a.gif")});
  const ladder::Animation film = read_gif(scratch.path("a.gif"));
  REQUIRE(film.frames.size() == 3);
  CHECK((film.frames[0] != film.frames[1] && film.frames[1] != film.frames[2]));

  run_right("boids", {"--size", "200", "--steps", "1", "--output", scratch.path("a.png")});
  CHECK(ladder::load_image(scratch.path("a.png")).width == 800);
}

TEST_CASE("a flock past its limits is refused") {
  check_refused("boids", {"--size", "2^22+1"}, "the limit is 2^22 boids");
  check_refused("boids", {"--steps", "0"}, "--steps");
  check_refused("boids", {"--frames", "5"}, "--frames needs an --output FILE.gif");
  const Scratch scratch;
  check_refused("boids", {"--output", scratch.path("a.mp4")}, "name it .gif");
  check_refused("boids", {"--output", "/no such folder/a.gif"}, "no such folder");
}
