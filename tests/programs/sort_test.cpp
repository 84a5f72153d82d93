// Keys whose order is known, and lists that cannot be sorted.
#include <numeric>
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

TEST_CASE("signed keys are sorted, and the file may be its own output") {
  const Scratch scratch;
  const std::string file = scratch.write("a.csv", "256,2147483647,-1,0,-2147483648,255,-1,-256");
  CHECK(answer_of("sort", {"--input", file, "--output", file}) ==
        nlohmann::json{{"min", INT32_MIN}, {"lower_median", -1}, {"max", INT32_MAX}});
  CHECK(content_of(file) == "-2147483648,-256,-1,-1,0,255,256,2147483647\n");
}

TEST_CASE("a shuffled ramp through all four digits is put back") {
  std::vector<int> steps(26001);
  std::iota(steps.begin(), steps.end(), -13000);
  const auto column = [&] {
    std::string text;
    for (const int step : steps) text += std::to_string(step * 165001) + '\n';
    return text;
  };
  const std::string ramp = column();
  std::shuffle(steps.begin(), steps.end(), std::mt19937(1));
  const Scratch scratch;
  run_right("sort", {"--input", scratch.write("a", column()), "--output", scratch.path("b")});
  CHECK((content_of(scratch.path("b")) == ramp));
}

TEST_CASE("sorts of any count") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    run_right("sort", {"--size", std::to_string(1 + random() % 60000), "--seed", std::to_string(trial),
                       "--values", trial % 2 ? "random" : "extreme"});
  }
}

TEST_CASE("a radix sort with more tiles than its table's scan has threads") {
  run_right("sort", {"--size", "3160001", "--rung", "lsd_radix"});
}

TEST_CASE("what cannot be sorted is refused") {
  const Scratch scratch;
  check_refused("sort", {"--input", scratch.path("absent")}, "absent: cannot be read");
  check_refused("sort", {"--input", scratch.write("a", "\n\n")}, "a: the file has no row of plain numbers");
  check_refused("sort", {"--input", scratch.write("a", "1\n4294967295\n")},
                "a: line 2: '4294967295' is not from");
  check_refused("sort", {"--input", scratch.write("a", "1 2\n3 4\n")}, "a list is one column or one row");
}
