// The matrix days against answers that owe nothing to their own references.
#include <ladder/device.hpp>
#include <random>
#include <regex>
#include <support/catch.hpp>
#include <support/program.hpp>

namespace {

const std::string products[] = {"day03_matmul", "day06_matmul_row_col", "day18_matmul_tiled", "sgemm"};
const std::string transposes[] = {"day22_transpose_rows", "day23_transpose"};
const std::string matvec = "day07_matvec";

// No kernel may be skipped, and on a card neither may cuBLAS, if it is there.
Outcome run_every_rung(const std::string& program, const std::vector<std::string>& arguments) {
  Outcome outcome = run_right(program, arguments);
  CAPTURE(program, arguments, outcome.out);
  for (const nlohmann::json& rung : outcome.first_case()["rungs"]) {
    const bool may_be_missing =
        rung["kind"] != "kernel" && (!ladder::on_gpu || contains(rung.value("reason", ""), "built without"));
    CHECK((rung["status"] == "ok" || may_be_missing));
  }
  return outcome;
}

std::string printed_by(const std::string& program, const std::string& size) {
  return std::regex_replace(run_every_rung(program, {"--size", size, "--values", "counting"}).out,
                            std::regex(" +"), " ");
}

}  // namespace

TEST_CASE("products are right at the sizes where learners' go wrong") {
  for (const std::string& day : products) {
    for (const char* size : {"1x1x1", "33x33x33", "100x100x100", "35x79x19"})
      run_every_rung(day, {"--size", size});
  }
}

TEST_CASE("2x3 times 3x4 is row-major, through cuBLAS too") {
  for (const std::string& day : products)
    CHECK_CONTAINS(printed_by(day, "2x4x3"), "c =\n 38 44 50 56\n 83 98 113 128\n");
  CHECK_CONTAINS(printed_by(matvec, "2x3"), "y =\n 14 32\n");
}

TEST_CASE("no rung or baseline drops the bit that TF32 would") {
  const double side = ladder::on_gpu ? 512 : 128;
  for (const std::string& day : products) {
    const Outcome outcome =
        run_every_rung(day, {"--size", std::to_string(static_cast<int>(side)), "--values", "identity"});
    CHECK(outcome.first_case()["answer"]["sum"] == side * side * (1 + 0x1p-12));
  }
}

TEST_CASE("a transpose turns rows into columns") {
  for (const std::string& day : transposes)
    CHECK_CONTAINS(printed_by(day, "2x3"), "out =\n 1 4\n 2 5\n 3 6\n");
}

// A grid's y holds 65,535 blocks: of one row each with --block 32, and of 64 in the largest tile.
TEST_CASE("a transpose writes every cell of one row, of one column, and of more than a grid's y holds") {
  const std::string many = ladder::on_gpu ? "4200000" : "70001";
  for (const std::string& day : transposes) {
    for (const std::string& size : std::vector<std::string>{"1x33", "33x1", many + "x1", "1x" + many})
      run_every_rung(day, {"--size", size});
  }
  run_every_rung(transposes[0], {"--size", "70001x2", "--block", "32"});
}

TEST_CASE("matrices of any shape") {
  std::mt19937 random(1);
  const auto extent = [&] { return std::to_string(1 + random() % (random() % 2 ? 9 : 260)); };
  for (int trial = 0; trial < 4; ++trial) {
    const std::string shape = extent() + "x" + extent();
    for (const std::string& day : products) run_every_rung(day, {"--size", shape + "x" + extent()});
    for (const std::string& day : {transposes[0], transposes[1], matvec})
      run_every_rung(day, {"--size", shape});
  }
}

TEST_CASE("a product's memory is that of its three matrices") {
  check_refused(products[0], {"--size", "1000000x1000000x1"}, "needs");
  check_refused(products[0], {"--size", "3x4"}, "expected MxNxK");
  CHECK(run_right(products[0], {"--size", "48"}).first_case()["name"] == "48");
}

// The simulator has four SMs, and for those the rule picks every kernel somewhere in this list.
TEST_CASE("each of sgemm's tiles is right, aligned or not, and whole or split") {
  const std::pair<const char*, const char*> choices[] = {{"256x256x128", "128x64, and split 0"},
                                                         {"256x256x127", "128x64, and split 0"},
                                                         {"256x128x64", "64x64, and split 0"},
                                                         {"64x64x2001", "64x64, and split 1"},
                                                         {"64x64x32", "64x32, and split 0"},
                                                         {"40x30x1000", "64x32, and split 1"},
                                                         {"16x512x64", "16x128, and split 0"},
                                                         {"9x128x1001", "16x128, and split 1"},
                                                         {"512x512x512", "packing"}};
  for (const auto& [size, choice] : choices) {
    const Outcome outcome = run_right("sgemm", {"--size", size, "--rung", "any_shape"});
    if (!ladder::on_gpu) CHECK_CONTAINS(outcome.out, choice);
  }
}

TEST_CASE("--shapes stores its own series, and goes with no other choice of cases") {
  const Outcome outcome = run_right("scan", {"--shapes", "--rung", "any_size"});
  CHECK((outcome.first_case()["name"] == "10007" && outcome.first_case()["series"] == "shapes"));
  check_refused("scan", {"--shapes", "--size", "5"}, "excludes");
  check_refused("day01_vecadd", {"--shapes"}, "not expected");
}
