// Sizes, blocks and the choice of cases.
#include <harness/defaults.hpp>
#include <harness/plan.hpp>
#include <ladder/problems/sum.hpp>
#include <random>
#include <support/catch.hpp>

using namespace ladder;

namespace {
constexpr FreeMemory plenty{1e12, 1e12};
}

TEST_CASE("sizes as people type them") {
  CHECK(parse_size("1000", 1) == Size{1000});
  CHECK(parse_size("010", 1) == Size{10});
  CHECK(parse_size("2^31+1", 1) == Size{2147483649});
  CHECK(parse_size("2^4-1X3", 2) == Size{15, 3});
  CHECK(parse_size("7", 3) == Size{7, 7, 7});
  for (const char* bad : {"", "0", "-1", "banana", "1.5", "1e6", "1,000", "2^", "2^3-8", "3x", "x3", "3x4",
                          "0x10", "2^53", "2^9999", "99999999999999999999999"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(parse_size(bad, 1), UsageError);
  }
  CHECK_THROWS_AS(parse_size("2^32x2^32", 2), UsageError);
}

TEST_CASE("a size's name parses back to it") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    Size size;
    size.extents.resize(1 + random() % 3);
    for (size_t& extent : size.extents)
      extent = random() % 2 ? two_to_the(static_cast<int>(random() % 17)) : 1 + random() % 99999;
    REQUIRE(parse_size(size.text(), size.extents.size()) == size);
  }
}

TEST_CASE("--shapes runs the everyday ones, and then some that the seed draws") {
  const Description description{.name = "product",
                                .standard = {{{8, 8}}},
                                .most_on_cpu = two_to_the(26),
                                .shapes = {{{3, 5}, {7, 2}}, 64, 8192}};
  const auto plan_for = [&](uint64_t seed) {
    return plan_cases(description, {.seed = seed, .shapes = true}, plenty);
  };
  const std::vector<PlannedCase> plan = plan_for(1);
  REQUIRE(plan.size() == 22);
  CHECK((plan[0].name == "3x5" && plan[1].name == "7x2" && plan[1].series == Series::shapes));
  for (size_t i = 2; i < plan.size(); ++i) {
    CHECK(plan[i].series == Series::random_shapes);
    for (const size_t extent : plan[i].input.size.extents) CHECK((extent >= 64 && extent <= 8192));
  }
  CHECK(plan[2].name == plan_for(1)[2].name);
  CHECK(plan[2].name != plan_for(2)[2].name);
}

TEST_CASE("blocks") {
  CHECK(awkward_blocks(any_blocks) == std::vector<unsigned>{256, 1, 1024, 33});
  CHECK(awkward_blocks(whole_warp_blocks.up_to(512)) == std::vector<unsigned>{256, 32, 512, 96});
  CHECK(awkward_blocks(power_of_two_blocks.from(64).preferring(64)) == std::vector<unsigned>{64, 1024});
  CHECK(any_blocks.up_to(128).usual() == 128);
  CHECK(awkward_blocks(power_of_two_blocks.from(100).up_to(200)) == std::vector<unsigned>{128});
  CHECK_THROWS_AS(whole_warp_blocks.up_to(31).usual(), UsageError);
  CHECK(blocks_for(1, 256) == 1);
  CHECK(blocks_for(257, 256) == 2);
  CHECK(blocks_for(two_to_the(32) + 1, 256) == two_to_the(24) + 1);
  CHECK_THROWS_AS(blocks_for(two_to_the(31), 1), Skip);
}

TEST_CASE("a standard case shrinks to the memory that there is") {
  const auto make_sum = [](const Case& chosen) { return std::make_unique<Sum>(chosen); };
  const Description sum = with_defaults({Sum::describe(), make_sum}).description;
  CHECK(plan_cases(sum, {}, plenty).at(0).name == (on_gpu ? "2^28" : "2^22"));
  CHECK(plan_cases(sum, {}, {5e6, 5e6}).at(0).name == (on_gpu ? "2^19" : "2^20"));
}

TEST_CASE("a sweep has a series of sizes and one of blocks") {
  std::vector<size_t> sizes, blocks;
  for (const PlannedCase& planned :
       plan_cases(Sum::describe(), {.size = Size{two_to_the(16)}, .sweep = true}, plenty)) {
    (planned.series == Series::size ? sizes : blocks).push_back(planned.x);
  }
  CHECK(sizes == std::vector<size_t>{1024, 4096, 16384, 65536});
  CHECK(blocks == std::vector<size_t>{32, 64, 128, 256, 512, 1024});
}

TEST_CASE("a case may have a name of its own, but --check names it as it is typed") {
  Description described = Sum::describe();
  described.standard =
      described.awkward = {{{8}, {{"--values", "highest"}}}, {{8}, {{"--values", "lowest"}}}};
  described.naming = {[](const Case& c) { return c.text("--values"); }, {"--values"}};
  CHECK(plan_cases(described, {}, plenty).at(1).name == "lowest");
  CHECK(plan_cases(described, {.check = true}, plenty).at(1).name == "8 --values lowest");
  CHECK(plan_cases(described, {.settings = {{"--values", "random"}}}, plenty).size() == 1);
  CHECK(plan_cases(described, {.output_file = "out"}, plenty).size() == 1);
}

TEST_CASE("random values are signed, in range and different for each seed") {
  const Random random(1), other(2);
  int least = 0, most = 0, agreements = 0;
  for (size_t i = 0; i < 1000; ++i) {
    least = std::min(least, random.between(-5, 5, i));
    most = std::max(most, random.between(-5, 5, i));
    agreements += random.signed_unit(i) == other.signed_unit(i);
  }
  CHECK(least == -5);
  CHECK(most == 5);
  CHECK(agreements == 0);
}

namespace {

// Its size is points x steps.
Description simulation() {
  return {.standard = {{{two_to_the(20), 100}}},
          .most_on_cpu = two_to_the(30),
          .footprint = {},
          .footprint_of =
              [](const Case& c) {
                return Footprint{1, 1}.times(c.size.rows());
              },
          .sweep = {.sizes = {{{1, 10}}, {{3, 10}}, {{two_to_the(40), 10}}},
                    .at_each_block = {{5, 10}},
                    .blocks = {64, 192}},
          .steps = {.usual = 7},
          .case_for_output =
              [](const std::string& path) {
                return Case{{9, 9}, {{"--for", path}}};
              }};
}

}  // namespace

TEST_CASE("a simulation that must shrink keeps its steps") {
  CHECK(plan_cases(simulation(), {}, {3000, 3000}).at(0).input.size.extents.back() == 100);
  CHECK(plan_cases(simulation(), {}, {3000, 3000}).at(0).input.size.rows() <= 3000);
  CHECK(plan_cases(simulation(), {.size = Size{4, 7}, .steps = 50}, plenty).at(0).input.size == Size{4, 50});
}

TEST_CASE("a problem's own sweep leaves out what the machine cannot hold") {
  std::vector<std::string> names;
  for (const PlannedCase& planned : plan_cases(simulation(), {.sweep = true}, {1e6, 1e6}))
    names.push_back(planned.name + "@" + std::to_string(planned.x));
  CHECK(names == std::vector<std::string>{"1x10@10", "3x10@30", "5x10@64", "5x10@192"});
}

TEST_CASE("a sweep up to a simulation's size stops where its own does, however many the steps") {
  Description described = simulation();
  described.sweep = {.sizes = {{{20, 10}}}, .blocks = {}};
  std::vector<std::string> names;
  for (const PlannedCase& planned : plan_cases(described, {.size = Size{400, 5000}, .sweep = true}, plenty))
    names.push_back(planned.name);
  CHECK(names == std::vector<std::string>{"25x5000", "100x5000", "400x5000"});
}

TEST_CASE("an output file has a case of its own, whose settings outlast a change of size") {
  CHECK(plan_cases(simulation(), {.output_file = "a"}, plenty).at(0).input.size == Size{9, 9});
  const Case sized = plan_cases(simulation(), {.size = Size{2, 2}, .output_file = "a"}, plenty).at(0).input;
  CHECK((sized.size == Size{2, 2} && sized.text("--for") == "a" && sized.output_file == "a"));
}

TEST_CASE("a trial has the settings of the case that it forecasts, but none of its files") {
  const Description description{.name = "norm",
                                .standard = {{{4096}, {{"--pass", "forward"}}}},
                                .most_on_cpu = 256,
                                .options = {Option::file("--gain", "")}};
  const Case trial = plan_trial(description, {{}, {{"--pass", "backward"}, {"--gain", "g.npy"}}, "x.npy"});
  CHECK(trial.is_generated());
  CHECK(trial.size == Size{256});
  CHECK(trial.settings == Settings{{"--pass", "backward"}});
}
