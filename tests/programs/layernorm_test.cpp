// Norms whose answers are known, and gradients held to finite differences.
#include <support/catch.hpp>
#include <support/tensors.hpp>

namespace {

using Doubles = std::vector<double>;

// Returns the sum of y * dy, whose gradient in y is dy.
double loss(const Doubles& x, const Doubles& gain, const std::vector<float>& dy, bool is_rms) {
  const size_t columns = gain.size();
  double total = 0;
  for (size_t first = 0; first < x.size(); first += columns) {
    double mean = 0, squares = 0;
    for (size_t i = 0; i < columns && !is_rms; ++i) mean += x[first + i] / columns;
    for (size_t i = 0; i < columns; ++i) squares += std::pow(x[first + i] - mean, 2);
    for (size_t i = 0; i < columns; ++i)
      total += (x[first + i] - mean) / std::sqrt(squares / columns + 1e-5) * gain[i] * dy[first + i];
  }
  return total;
}

template <class Function>
Doubles central_differences(Doubles& values, const Function& function) {
  constexpr double step = 1e-5;
  Doubles slopes;
  for (double& value : values) {
    value += step;
    const double above = function();
    value -= 2 * step;
    slopes.push_back((above - function()) / (2 * step));
    value += step;
  }
  return slopes;
}

}  // namespace

TEST_CASE("the norms of a row of two") {
  const ladder::Tensor x{{2}, {1, 7}}, gain{{2}, {2, 10}}, bias{{2}, {5, 0}};
  CHECK(output_of("layernorm", {{"--input", x}}).values == std::vector<float>{-1, 1});
  CHECK(output_of("layernorm", {{"--input", x}, {"--gain", gain}, {"--bias", bias}}).values ==
        std::vector<float>{3, 10});
  CHECK(is_close(output_of("layernorm", {{"--input", x}}, {"--norm", "rms"}).values, {0.2, 1.4}, 0.004));
  const ladder::Tensor residual{{2}, {10, 0}};
  CHECK(output_of("layernorm", {{"--input", x}, {"--residual", residual}}, {"--pass", "residual"}).values ==
        std::vector<float>{1, -1});
}

TEST_CASE("the backward kernels agree with finite differences") {
  std::mt19937 random(1);
  const TensorOptions inputs{{"--input", random_tensor({5, 24}, random)},
                             {"--gain", random_tensor({24}, random)},
                             {"--gradient", random_tensor({5, 24}, random)}};
  const auto doubles_of = [&](const char* option) {
    return Doubles(inputs.at(option).values.begin(), inputs.at(option).values.end());
  };
  Doubles x = doubles_of("--input"), gain = doubles_of("--gain");
  for (const std::string norm : {"layer", "rms"}) {
    const auto now = [&] { return loss(x, gain, inputs.at("--gradient").values, norm == "rms"); };
    for (const char* rung : {"backward_atomics", "backward_packed"}) {
      const std::vector<std::string> arguments{"--pass", "backward", "--norm", norm, "--rung", rung};
      CHECK(is_close(output_of("layernorm", inputs, arguments).values, central_differences(x, now), 0.004));
      CHECK(is_close(output_of("layernorm", inputs, arguments, "--gain-gradient").values,
                     central_differences(gain, now), 1e-5));
    }
  }
}

TEST_CASE("a norm's other results can be saved, from their own pass only") {
  const ladder::Tensor x{{2, 2}, {1, 7, 2, 3}};
  CHECK(output_of("layernorm", {{"--input", x}, {"--residual", x}}, {"--pass", "residual"}, "--sum").values ==
        std::vector<float>{2, 14, 4, 6});
  CHECK(output_of("layernorm", {{"--input", x}, {"--gradient", x}}, {"--pass", "backward"}, "--bias-gradient")
            .values == std::vector<float>{3, 10});
  check_refused("layernorm", {"--gain-gradient", Scratch().path("a.npy")}, "is for --pass backward");
}

TEST_CASE("equal rows, whose sums all round the same way, are not called wrong") {
  ladder::Tensor x = filled({4000, 8}, 0);
  for (size_t i = 0; i < x.values.size(); ++i) x.values[i] = static_cast<float>(i % 8 * (i % 8));
  const TensorOptions inputs{{"--input", x}, {"--gradient", filled(x.shape, 1)}};
  CHECK(output_of("layernorm", inputs, {"--pass", "backward", "--block", "32"}, "--bias-gradient").values ==
        std::vector<float>(8, 4000));
}

TEST_CASE("norms of any shape") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const char* passes[] = {"forward", "residual", "backward"};
    const size_t columns = (1 + random() % 1100) * (trial % 4 == 0 ? 1 : 8);
    run_right("layernorm", {"--size", std::to_string(1 + random() % 9) + "x" + std::to_string(columns),
                            "--pass", passes[trial % 3], "--norm", random() % 2 ? "layer" : "rms", "--values",
                            random() % 2 ? "normal" : "offset"});
  }
}

TEST_CASE("a norm refuses files that do not go together") {
  const Scratch scratch;
  const ladder::Tensor x = filled({2, 8}, 1);
  check_refused("layernorm", with_files(scratch, {{"--input", x}, {"--gain", filled({2}, 1)}}),
                "must be (8,)");
  check_refused("layernorm", with_files(scratch, {{"--input", x}}, {"--pass", "backward"}), "--gradient");
}
