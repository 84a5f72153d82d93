// Products of quantized weights whose answers are known.
#include <support/catch.hpp>
#include <support/tensors.hpp>

TEST_CASE("a weight is rounded to the nearest of its group's levels") {
  // The levels of 4 bits are then 10, 11, ... 25.
  const TensorOptions inputs{{"--input", {{1, 4}, {10, 25, 12.25, 20.75}}},
                             {"--vector", {{4}, {0, 0, 4, -1}}}};
  CHECK(output_of("quantized_matvec", inputs).values == std::vector<float>{4 * 12 - 21});
  CHECK(output_of("quantized_matvec", inputs, {"--bits", "16"}).values == std::vector<float>{28.25});
}

TEST_CASE("fewer bits cost more error") {
  const auto error_with = [](const char* bits) -> double {
    return answer_of("quantized_matvec", {"--size", "200x512", "--bits", bits})["relative_error"];
  };
  // A group spans about five deviations, and rounding's own deviation is a step over sqrt(12).
  CHECK(std::abs(error_with("4") - 5.0 / 15 / std::sqrt(12)) < 0.02);
  CHECK(std::abs(error_with("8") - 5.0 / 255 / std::sqrt(12)) < 0.002);
  CHECK(error_with("16") < 0.003);
}

TEST_CASE("quantized products of any shape") {
  std::mt19937 random(1);
  for (const char* bits : {"4", "4", "4", "4", "8", "16"}) {
    const std::string size = std::to_string(1 + random() % 50) + "x" + std::to_string(1 + random() % 6000);
    run_right("quantized_matvec",
              {"--size", size, "--bits", bits, "--block", std::to_string(32 * (1 + random() % 8))});
  }
}

TEST_CASE("a vector of the wrong length is refused") {
  const Scratch scratch;
  check_refused("quantized_matvec",
                with_files(scratch, {{"--input", filled({2, 3}, 1)}, {"--vector", filled({2}, 1)}}),
                "must be (3,)");
}
