// Products in bf16 whose results are known, and shapes that only some rungs can take.
#include <ladder/device.hpp>
#include <random>
#include <regex>
#include <support/catch.hpp>
#include <support/program.hpp>

namespace {

Outcome multiply(const std::string& size, const char* values = "random") {
  return run_right("tensor_matmul", {"--size", size, "--values", values});
}

}  // namespace

TEST_CASE("a product in bf16 is row-major, and is rounded only once") {
  const auto printed = [](const char* size) {
    return std::regex_replace(multiply(size, "counting").out, std::regex(" +"), " ");
  };
  CHECK_CONTAINS(printed("2x4x3"), "c =\n 38 44 50 56\n 83 98 113 128\n");
  // In full these are 1380, 1416, 1452, 1488, 1524, 1560, 1596 and 1632. Four are ties.
  CHECK_CONTAINS(printed("1x8x8"), "c =\n 1376 1416 1456 1488 1520 1560 1600 1632\n");
}

TEST_CASE("products in bf16 of any shape, and a note where the rows were padded") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const unsigned unit = trial % 4 == 0 ? 1 : 8, most = ladder::on_gpu ? 2000 : 200;
    const unsigned m = 1 + random() % most, n = unit * (1 + random() % (most / unit)),
                   k = unit * (1 + random() % (most / unit));
    const Outcome outcome = multiply(std::to_string(m) + 'x' + std::to_string(n) + 'x' + std::to_string(k));
    CAPTURE(outcome.out);
    CHECK(outcome.rung("wmma_fp16")["status"] == "ok");
    CHECK(contains(outcome.out, "pad the rows") == (n % 8 != 0 || k % 8 != 0));
  }
}

TEST_CASE("a tensor rung runs, or says which architecture it needs") {
  const Outcome outcome = multiply("8");
  for (const nlohmann::json& rung : outcome.first_case()["rungs"]) {
    if (rung["kind"] == "kernel" && rung["status"] != "ok") CHECK_CONTAINS(rung.value("reason", ""), "sm_");
  }
  if (ladder::on_gpu) return;
  for (const char* name : {"pipelined", "wgmma", "tma_stores", "clusters", "any_shape"})
    CHECK(outcome.rung(name)["status"] == "ok");
}

TEST_CASE("without a GPU, a K that one block could not finish is refused") {
  if (ladder::on_gpu) return;
  multiply("1x8x4096");
  check_refused("tensor_matmul", {"--size", "1x8x4097"}, "K is at most 4096");
  check_refused("sgemm", {"--size", "1x1x65537"}, "K is at most 65536");
}
