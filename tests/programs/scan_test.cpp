// Running sums that are known, and lists that cannot be scanned.
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

std::string sums_of(const std::string& numbers) {
  const Scratch scratch;
  run_right("scan", {"--input", scratch.write("a", numbers), "--output", scratch.path("sums")});
  return content_of(scratch.path("sums"));
}

}  // namespace

TEST_CASE("a row is scanned to a row, and a column to a column") {
  CHECK(sums_of("3 1 -7 0 4") == "3 4 -3 -3 1\n");
  CHECK(sums_of("2147483647\r\n-2147483648\r\n") == "2147483647\n-1\n");
}

TEST_CASE("the odd numbers add up to the squares") {
  std::string odd, squares;
  for (int n = 1; n <= 40000; ++n) {
    odd += std::to_string(2 * n - 1) + '\n';
    squares += std::to_string(n * n) + '\n';
  }
  CHECK((sums_of(odd) == squares));
}

TEST_CASE("scans of any length") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    run_right("scan", {"--size", std::to_string(1 + random() % 70000), "--seed", std::to_string(trial),
                       "--block", std::to_string(32 << trial % 4)});
  }
}

TEST_CASE("a scan with more tiles than a tile has values") {
  run_right("scan",
            {"--size", "1051001", "--block", "32", "--rung", "three_phase,look_back,spaced_statuses"});
}

TEST_CASE("what cannot be scanned is refused") {
  const Scratch scratch;
  const auto refuses = [&](const char* text, const char* cause) {
    check_refused("scan", {"--input", scratch.write("a", text)}, cause);
  };
  refuses("", "a: the file is empty");
  refuses("1\n\n2147483647\n-5\n", "a: line 3: the sum reaches 2147483648");
  refuses("-2147483648 -1", "a: line 1: the sum reaches -2147483649");
  refuses("1,000\n2,000\n", "a: line 1: '1,000' has a comma that may be part of a number");
  refuses("1\nprice\n", "a: line 2: 'price' is not a number");
}
