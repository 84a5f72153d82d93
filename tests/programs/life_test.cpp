// Life against patterns whose fates are known.
#include <algorithm>
#include <random>
#include <support/catch.hpp>
#include <support/gif_file.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

const char* const rungs[] = {"byte_per_cell", "shared_tile", "packed", "in_registers"};

}  // namespace

TEST_CASE("the R-pentomino settles at generation 1103, with 116 cells") {
  const Scratch scratch;
  const Outcome outcome = run_right("life", {"--input", scratch.write("r", ".OO\nOO.\n.O."), "--size",
                                             "576x576", "--steps", "1103", "--rung", "packed,in_registers"});
  CHECK(outcome.first_case()["input"]["population"] == 5);
  CHECK(outcome.first_case()["answer"] == nlohmann::json{{"population", 116}, {"generation", 1103}});
}

TEST_CASE("a glider crosses the torus's seams on every rung") {
  const Scratch scratch;
  for (const char* rung : rungs) {
    for (const char* size : {"32x7x150", "35x6x150"})
      CHECK(answer_of("life", {"--input", scratch.write("g", "bo$2bo$3o!"), "--size", size, "--rung",
                               rung})["population"] == 5);
  }
}

// Under B1357/S1357 any pattern becomes eight copies of itself, a power of two apart.
TEST_CASE("the file's rule is used, unless --rule gives another") {
  const Scratch scratch;
  const std::string file = scratch.write("p", "x = 2, y = 2, rule = B1357/S1357\n2o$o!");
  for (const char* rung : rungs)
    CHECK(answer_of("life", {"--input", file, "--steps", "8", "--rung", rung})["population"] == 24);
  CHECK(answer_of("life", {"--input", file, "--steps", "8", "--rule", "23/3"})["population"] == 4);
}

TEST_CASE("toruses of any shape, under any rule") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return std::to_string(1 + random() % most); };
  for (int trial = 0; trial < 12; ++trial) {
    std::string rule = "B/S";
    for (char count = '0'; count <= '8'; ++count) {
      if (random() % 2) rule.insert(1, 1, count);
      if (random() % 2) rule += count;
    }
    const std::string width = trial % 2 ? up_to(200) : std::to_string(32 * (1 + random() % 70));
    run_right("life", {"--size", width + "x" + up_to(12) + "x" + up_to(20), "--rule", rule});
  }
}

TEST_CASE("a grid too large for the host is checked in patches") {
  const Outcome outcome = run_right("life", {"--size", "1184x1201x9", "--rung", "packed,in_registers"});
  CHECK(outcome.rung("in_registers")["status"] == "ok");
}

TEST_CASE("a mistake outside the patches is found by comparing rungs") {
  const Outcome outcome =
      run_program("tests/mutant_misses_a_far_word", {"--size", "4096x2x2", "--rung", "byte_per_cell,packed"});
  CHECK(outcome.rung("byte_per_cell")["status"] == "ok");
  CHECK(outcome.rung("packed")["reason"].get<std::string>().ends_with("right in its patches"));
}

TEST_CASE("a cell is coloured by its age") {
  const Scratch scratch;
  const std::string block_and_blinker = scratch.write("p", "2o3b3o$2o!"), gif = scratch.path("a.gif");
  run_right("life", {"--input", block_and_blinker, "--size", "20x20x100", "--frames", "1", "--output", gif});
  const std::vector<uint8_t> frame = read_gif(gif).frames.at(0);
  constexpr int pixels_in_cell = 20 * 20, oldest_ink = 2, youngest_ink = 15;
  CHECK(std::count(frame.begin(), frame.end(), oldest_ink) == 5 * pixels_in_cell);
  CHECK(std::count(frame.begin(), frame.end(), youngest_ink) == 2 * pixels_in_cell);
}

TEST_CASE("what Life cannot run is refused") {
  const Scratch scratch;
  check_refused("life", {"--input", scratch.write("p", "40o!"), "--size", "32x8"},
                "p: the pattern is 40x1, which does not fit on a grid of 32x8");
  check_refused("life", {"--input", scratch.write("p", "\n3o$?!")}, "p: line 2: '?!'");
  check_refused("life", {"--rule", "B9"}, "--rule: 'B9' is not a rule");
  check_refused("life", {"--size", "2^17+1x1"}, "2^17 cells each way");
  check_refused("life", {"--size", "wide"}, "expected WIDTHxHEIGHT[xSTEPS]");
}

TEST_CASE("real patterns reach their known populations", "[.data]") {
  const char* setting = std::getenv("LADDER_TEST_DATA");
  const std::string folder = setting ? setting : ".";
  const nlohmann::json patterns = nlohmann::json::parse(content_of(folder + "/expected.json"))["life"];
  REQUIRE(!patterns.empty());
  for (const auto& item : patterns.items()) {
    for (const std::string steps : {"100", "1000"}) {
      CAPTURE(item.key(), steps);
      const nlohmann::json found =
          run_right("life", {"--input", folder + "/life/" + item.key(), "--steps", steps, "--rung", "packed"})
              .first_case();
      CHECK(found["input"]["rule"] == item.value()["rule"]);
      CHECK(found["input"]["population"] == item.value()["population"]);
      CHECK(found["answer"]["population"] == item.value()["gen" + steps]["population"]);
    }
  }
}
