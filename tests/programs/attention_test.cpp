// Attention whose answers are known.
#include <support/catch.hpp>
#include <support/tensors.hpp>

namespace {

// Every key is the same, so each query takes the plain mean of the values that it sees. Value i is 2i
// throughout.
ladder::Tensor even_scores(size_t length) {
  ladder::Tensor stacked = filled({3, 1, 1, length, 64}, 1);
  for (size_t key = 0; key < length; ++key)
    std::fill_n(&stacked.values[(2 * length + key) * 64], 64, static_cast<float>(2 * key));
  return stacked;
}

std::vector<float> first_column(const ladder::Tensor& out) {
  std::vector<float> column;
  for (size_t i = 0; i < out.values.size(); i += 64) column.push_back(out.values[i]);
  return column;
}

}  // namespace

TEST_CASE("a query takes the mean of the values that its mode lets it see") {
  const auto means = [](const char* mode) {
    return first_column(output_of("attention", {{"--input", even_scores(4)}}, {"--mode", mode}));
  };
  CHECK(means("full") == std::vector<float>{3, 3, 3, 3});
  CHECK(means("causal") == std::vector<float>{0, 1, 2, 3});
  CHECK(means("decode") == std::vector<float>{3});
}

TEST_CASE("scores are divided by the root of the width") {
  ladder::Tensor stacked = even_scores(2);
  stacked.values[3 * 64] += 8;  // The second key's score is now higher by 1.
  const double expected = 2 / (1 + std::exp(-1));
  CHECK(is_close(first_column(output_of("attention", {{"--input", stacked}})), {expected, expected}, 0.004));
}

TEST_CASE("attention of any length, with several jobs for each of Hopper's blocks") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const char* modes[] = {"full", "causal", "decode"};
    const std::string size = "1x3x" + std::to_string(257 + random() % 300) + (trial % 2 ? "x64" : "x128");
    const std::string rungs = trial % 3 == 2 ? "overlapped,split_cache" : "mma,specialised,overlapped";
    run_right("attention",
              {"--size", size, "--mode", modes[trial % 3], "--scores", "sharp", "--rung", rungs});
  }
}

TEST_CASE("only the first rung needs memory for its scores") {
  const Outcome outcome = run_right("attention", {"--size", "1x2x50x64"});
  constexpr int arrays = 4 * 2 * 50 * 64 * 2;
  CHECK(outcome.rung("three_kernels")["device_bytes"] == arrays + 2 * 50 * 50 * 4);
  CHECK(outcome.rung("tiled")["device_bytes"] == arrays);
}

TEST_CASE("attention refuses other widths and shapes") {
  const Scratch scratch;
  check_refused("attention", with_files(scratch, {{"--input", even_scores(2)}}, {"--width", "128"}),
                "--width");
  check_refused("attention", {"--size", "1x1x8x32"}, "64 or 128");
  check_refused("attention", with_files(scratch, {{"--input", filled({1, 1, 2, 64}, 0)}}),
                "np.stack([q, k, v])");
}
