// Merges of any two lengths, with and without equal keys.
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>

TEST_CASE("merges of any two lengths are stable") {
  const char* keys[] = {"random", "few", "equal", "a_first", "b_first"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const size_t count = 1 + random() % 60000, shorter = random() % (count + 1) >> random() % 16;
    const size_t first = trial % 2 ? shorter : count - shorter;
    const Outcome outcome =
        run_right("merge", {"--size", std::to_string(count), "--first", std::to_string(first), "--keys",
                            keys[trial % 5], "--block", std::to_string(32 * (1 + random() % 16))});
    CHECK(outcome.first_case()["input"]["keys_in_a"] == first);
    CHECK(outcome.first_case()["input"]["keys_in_b"] == count - first);
  }
}

TEST_CASE("a merge that 32-bit indices cannot hold is refused") {
  check_refused("merge", {"--size", "2^40"}, "2^40");
  check_refused("merge", {"--size", "10", "--first", "11"}, "--first");
}
