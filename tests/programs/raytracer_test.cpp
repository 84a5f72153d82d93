// The ray tracer against the conservation of light, and a ground whose colour is known.
#include <algorithm>
#include <cmath>
#include <ladder/device.hpp>
#include <ladder/image.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

// Only a path that is cut off after 50 bounces loses its light.
TEST_CASE("white spheres vanish in a white furnace") {
  for (const char* rung : {"recursive", "iterative", "bvh", "full_warps", "beams"}) {
    const nlohmann::json answer =
        answer_of("raytracer", {"--scene", "furnace", "--size", "48x27x8", "--rung", rung});
    for (const nlohmann::json& mean : answer) CHECK((mean > 0.999 && mean < 1.00001));
  }
}

// Light that a matt surface takes in comes, on average, from two thirds of the way up: five sixths of the way
// from the sky's nadir to its zenith. Taken evenly from all directions it would be three quarters.
TEST_CASE("a matt ground weighs the sky by the cosine") {
  const Scratch scratch;
  run_right("raytracer",
            {"--scene", "ground", "--size", "1x4x16384", "--rung", "bvh", "--output", scratch.path("a.png")});
  const ladder::Image picture = ladder::load_image(scratch.path("a.png"));
  const double zenith[] = {0.5, 0.7, 1};
  for (size_t channel = 0; channel < 3; ++channel)
    CHECK(std::abs(picture.sample(3, channel) -
                   255 * std::sqrt(0.5 * std::lerp(1, zenith[channel], 5.0 / 6))) < 1);
}

TEST_CASE("scenes of any seed have about 490 spheres, and any shape is right") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    std::string size = std::to_string(1 + random() % 40);
    for (const unsigned most : {20, 6}) size += "x" + std::to_string(1 + random() % most);
    const Outcome outcome = run_right("raytracer", {"--size", size, "--seed", std::to_string(trial)});
    CHECK(outcome.first_case()["input"]["spheres"] > 480);
  }
}

#ifdef LADDER_SIMULATOR
TEST_CASE("a picture that would take hours is skipped before any of it is traced") {
  const Outcome outcome = run_program("raytracer", {"--size", "1920x1080x1024", "--rung", "bvh"});
  CHECK_CONTAINS(outcome.rung("bvh")["reason"], "would take about");
}
#endif

TEST_CASE("what cannot be traced is refused") {
  check_refused("raytracer", {"--size", "2^14+1x1"}, "2^14 pixels each way");
  check_refused("raytracer", {"--size", "1x2x3x4"}, "WIDTHxHEIGHT[xSAMPLES]");
  check_refused("raytracer", {"--output", "a.gif"}, "name it .png");
}

// Both rungs trace the same paths. In the simulator they round alike too, so one wrong hit would show.
TEST_CASE("beams find the same first hits as the tree, however wide they are") {
  for (const char* size : {"3x2x8", "21x13x2", "120x66x1", "9x400x1"}) {
    const nlohmann::json by_tree = answer_of("raytracer", {"--size", size, "--rung", "full_warps"}),
                         by_beams = answer_of("raytracer", {"--size", size, "--rung", "beams"});
    for (const char* mean : {"mean_red", "mean_green", "mean_blue"})
      CHECK(std::abs(by_tree[mean].get<double>() - by_beams[mean].get<double>()) <
            (ladder::on_gpu ? 1e-3 : 1e-7));
  }
}
