// The matrix statistics against answers that were worked out on paper, and against files that must be
// refused.
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

const std::string program = "matrix_stats";
const char* const stats_rungs[] = {"separate", "fused", "fused_int4"};

}  // namespace

TEST_CASE("the five results of a small matrix") {
  const Scratch scratch;
  const std::string a = scratch.write("a.txt", "1 2 3 4\n5 6 7 8\n-1 0 9 2\n3 3 3 1\n");
  for (const char* rung : stats_rungs) {
    const nlohmann::json answer = answer_of(
        program,
        {"--input", a, "--rung", rung, "--output-b", scratch.path("b"), "--output-c", scratch.path("c.csv")});
    CHECK(answer == nlohmann::json{{"mean", 3.5}, {"max", 9}, {"min_b", 1}, {"sum_b", 105}, {"sum_c", 280}});
    CHECK(content_of(scratch.path("b")) == "9 7 6 5\n4 9 2 1\n10 9 9 7\n6 6 6 9\n");
    CHECK(content_of(scratch.path("c.csv")) == "9,10,15,16\n29,30,35,36\n-1,8,29,14\n13,15,13,9\n");
  }
}

TEST_CASE("a lone element is its own neighbour, and a negative one the maximum") {
  const Scratch scratch;
  CHECK(answer_of(program, {"--input", scratch.write("a", "-7")}) ==
        nlohmann::json{{"mean", -7.0}, {"max", -7}, {"min_b", -7}, {"sum_b", -7}, {"sum_c", -35}});
}

// A block for each row, so several negative minima meet in the atomic: -1/8, -4/8 and -2/8, with a mean of 4.
TEST_CASE("the float atomicMin finds the true minimum of negative values") {
  const Scratch scratch;
  std::string text;
  for (const int spread : {1, 4, 2}) {
    for (int pair = 0; pair < 512; ++pair)
      text += std::to_string(4 + spread) + " " + std::to_string(4 - spread) + " ";
    text += "\n";
  }
  for (const char* rung : stats_rungs)
    CHECK(answer_of(program,
                    {"--input", scratch.write("a", text), "--normalized", "--rung", rung})["min_b"] == -0.5);
}

TEST_CASE("what is written reads back") {
  const Scratch scratch;
  const std::string a = scratch.path("a"), b = scratch.path("b.tsv"), c = scratch.path("c.csv");
  const Outcome first = run_right(program, {"--output-a", a, "--output-b", b, "--output-c", c});
  CHECK(first.first_case()["name"] == "8x8");
  const nlohmann::json& answer = first.first_case()["answer"];
  CHECK(answer_of(program, {"--input", a}) == answer);
  CHECK(64 * answer_of(program, {"--input", b})["mean"].get<double>() == answer["sum_b"]);
  CHECK(64 * answer_of(program, {"--input", c})["mean"].get<double>() == answer["sum_c"]);
}

TEST_CASE("an output may replace the input, but not if another cannot be written") {
  const Scratch scratch;
  const std::string a = scratch.write("a", "1 2\n");
  CHECK(run_program(program, {"--input", a, "--output-b", a, "--output-c", "/dev/full"}).status == 2);
  CHECK(content_of(a) == "1 2\n");
  run_right(program, {"--input", a, "--output-b", a, "--output-c", scratch.path("c")});
  CHECK(content_of(a) + content_of(scratch.path("c")) == "2 0\n7 8\n");
}

TEST_CASE("matrices of any shape and sign, in ints and in floats") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 9; ++trial) {
    const size_t rows = 1 + random() % 40, columns = (1 + random() % 600) * (trial % 2 ? 4 : 1);
    std::vector<std::string> arguments{"--size", std::to_string(rows) + "x" + std::to_string(columns),
                                       "--values", std::array{"random", "negative", "extreme"}[trial % 3]};
    if (trial >= 6) arguments.emplace_back("--normalized");
    const Outcome outcome = run_right(program, arguments);
    for (const char* rung : stats_rungs) CHECK(outcome.rung(rung)["status"] == "ok");
  }
}

TEST_CASE("a value may be large if every result fits") {
  const Scratch scratch;
  CHECK(answer_of(program, {"--input", scratch.write("a", "1000000000 -1000000000")})["sum_c"] == 0);
}

TEST_CASE("a matrix that cannot be used is refused, with its line, and no file is touched") {
  const Scratch scratch;
  const std::string kept = scratch.write("kept", "precious");
  const auto refuse = [&](const std::string& text, const std::string& cause) {
    check_refused(program, {"--input", scratch.write("a", text), "--output-c", kept}, cause);
  };
  refuse("1 2\n3\n", "line 2: '3' has 1 cell, but the table has 2 columns");
  refuse("1 2\nthree 4\n", "line 2: 'three'");
  refuse("# note\n1 2 3\n\n4 800000000 6\n", "line 4: 800000000 in column 2 would overflow C");
  refuse("1 2 3\n4 5 -800000000\n", "line 2: -800000000 in column 3 would overflow C");
  refuse("1100000000 -1100000000\n", "line 1: -1100000000 in column 2 would overflow B");
  check_refused(program, {"--input", scratch.write("a", "0 -1"), "--normalized"}, "the maximum is 0");
  check_refused(program, {"--input", scratch.write("a", "1"), "--values", "negative"}, "excludes --input");
  check_refused(program, {"--output-a", kept, "--output-b", kept}, "name the same file");
  CHECK(content_of(kept) == "precious");
}
