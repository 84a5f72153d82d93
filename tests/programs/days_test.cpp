// The days against answers that owe nothing to their own references.
#include <ladder/random.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

#include "names.hpp"

namespace {

const std::string cipher = "day02_cipher", leaky_relu = "day21_leaky_relu";
const std::string reductions[] = {"day08_reduce_atomic",      "day09_reduce_interleaved",
                                  "day10_reduce_strided",     "day11_reduce_sequential",
                                  "day12_reduce_add_on_load", "day13_reduce_warp"};

}  // namespace

TEST_CASE("any size and block is right") {
  std::mt19937 random(1);
  const auto up_to = [&](unsigned most) { return std::to_string(1 + random() % most); };
  for (int trial = 0; trial < 3; ++trial) {
    answer_of("day01_vecadd", {"--size", up_to(99999), "--block", up_to(1024)});
    answer_of(cipher, {"--size", up_to(99999), "--block", up_to(1024), "--shift", up_to(99)});
    answer_of(grayscale,
              {"--size", up_to(300) + "x" + up_to(300), "--block", std::to_string(32 + random() % 32 * 32)});
  }
}

TEST_CASE("the seed decides the input") {
  const auto sum_with = [](const char* seed) {
    return answer_of("day01_vecadd", {"--size", "99", "--seed", seed});
  };
  CHECK(sum_with("5") == sum_with("5"));
  CHECK(sum_with("5") != sum_with("6"));
}

TEST_CASE("the cipher turns lower-case letters and nothing else") {
  CHECK(answer_of(cipher, {"--text", "xyz, `ABC{ café $0"})["text"] == "abc, `ABC{ fdié $0");
  CHECK(answer_of(cipher, {"--text", "abc", "--decrypt"})["text"] == "xyz");
  CHECK(answer_of(cipher, {"--text", "[hello,world]", "--shift", "-13"})["text"] == "[uryyb,jbeyq]");
  check_refused(cipher, {"--text", ""}, "--text is empty");
  check_refused(cipher, {"--text", "a", "--size", "4"}, "excludes");
  check_refused(cipher, {"--shift", "1.5"}, "expected a whole number");
}

TEST_CASE("a file encrypted and decrypted in place is what it was") {
  std::string bytes;
  for (int i = 0; i < 1000; ++i) bytes += static_cast<char>(i);
  const Scratch scratch;
  const std::string path = scratch.write("it's $mine.bin", bytes);
  answer_of(cipher, {"--input", path, "--output", path, "--shift", "25"});
  CHECK(content_of(path).substr('a' - 1, 4) == "`zab");
  answer_of(cipher, {"--input", path, "--output", path, "--shift", "25", "--decrypt"});
  CHECK(content_of(path) == bytes);
}

TEST_CASE("the output is written only if every kernel is right") {
  const Scratch scratch;
  const std::string path = scratch.write("text", "abc");
  const Outcome wrong = run_program("tests/mutant_copies_past_the_tail", {"--input", path, "--output", path});
  CHECK(wrong.rung("sixteen_bytes")["status"] == "ok");
  CHECK_CONTAINS(wrong.out, "was not written");
  CHECK(content_of(path) == "abc");
  check_refused(cipher, {"--output", scratch.path("a"), "--json", scratch.path("./a")}, "the same file");
}

TEST_CASE("writing to a redirected /dev/stdout keeps what else goes there") {
  const Outcome outcome = run_program(cipher, {"--text", "abc", "--output", "/dev/stdout"});
  CHECK(outcome.out.starts_with("def"));
  CHECK_CONTAINS(outcome.out, "sixteen_bytes");
}

TEST_CASE("every reduction is exact far past 32 bits") {
  for (const std::string& day : reductions) {
    CHECK(answer_of(day, {"--size", "100003", "--values", "lowest"})["sum"] == -100003LL * 1048576);
  }
  CHECK(answer_of(reductions[5], {"--size", "2^24+1", "--values", "highest", "--rung",
                                  "grid_stride_int4"})["sum"] == 16777217LL * 1048576);
}

TEST_CASE("the activations treat negative values as they should") {
  double positive = 0, negative = 0;
  for (size_t i = 0; i < 1001; ++i) {
    const float x = ladder::Random(7).signed_unit(i);
    (x > 0 ? positive : negative) += x;
  }
  REQUIRE(negative < -200);
  const std::vector<std::string> arguments{"--size", "1001", "--seed", "7"};
  CHECK(std::abs(answer_of("day20_relu", arguments)["sum"].get<double>() - positive) < 1e-9);
  CHECK(std::abs(answer_of(leaky_relu, arguments)["sum"].get<double>() - (positive + negative / 100)) < 1e-6);
}

TEST_CASE("a host rung has its own kind, no block, and an answer of its own") {
  const Outcome alone = run_right(leaky_relu, {"--size", "1001", "--rung", "one_thread"});
  CHECK(alone.rung("one_thread")["kind"] == "host");
  CHECK(!alone.rung("one_thread").contains("block"));
  CHECK(alone.first_case()["answer"] == answer_of(leaky_relu, {"--size", "1001", "--rung", "kernel_alone"}));
}
