#include "problem.hpp"

#include <cfloat>
#include <cmath>

using namespace ladder;

namespace {

std::function<float(size_t)> generated_scores(const Case& chosen) {
  const std::string kind = chosen.text("--scores");
  const Values noise(Random(chosen.seed), 0, 3);
  const size_t columns = chosen.size.columns();
  if (kind == "rising") {  // The largest score keeps changing, and exp() of the last ones would overflow.
    return [=](size_t i) { return noise[i] + 200.0f * (i % columns) / columns; };
  }
  if (kind == "extreme") {
    return [=](size_t i) {
      const float of_rows[] = {1e4f + noise[i], -1e4f + noise[i], 1e-40f * noise[i], 3e37f * noise[i],
                               -FLT_MAX};
      return of_rows[i / columns % std::size(of_rows)];
    };
  }
  if (kind == "masked") {  // Rows take turns to lose their end, their start, or everything.
    return [=](size_t i) {
      const bool is_masked[] = {i % columns > columns / 3, i % columns < columns * 2 / 3, true};
      return is_masked[i / columns % std::size(is_masked)] ? -INFINITY : noise[i];
    };
  }
  return [=](size_t i) { return noise[i]; };
}

}  // namespace

Description Softmax::describe() {
  const auto of_scores = [](Size size, const char* kind) {
    return Case{std::move(size), {{"--scores", kind}}};
  };
  std::vector<Case> awkward{{{1, 1}},
                            {{5, 2}},
                            {{7, 3}},
                            {{33, 31}},
                            {{3, 1024}},
                            of_scores({5, 67}, "extreme"),
                            of_scores({6, 131}, "masked"),
                            of_scores({2, 515}, "rising"),
                            of_scores({3, 4099}, "masked"),
                            of_scores({2, 9001}, "rising")};
  if (on_gpu) awkward.insert(awkward.end(), {{{70001, 5}}, of_scores({5, 300007}, "extreme")});
  return {.name = "softmax",
          .title = "Softmax of each row",
          .standard = {{{65536, 1024}}, {{8192, 50257}}, {{2048, 131072}}},
          .most_on_cpu = two_to_the(19),
          .awkward = awkward,
          .footprint = {.device_bytes = 2 * sizeof(float)},
          .options = {Option::choice("--scores",
                                     "The generated scores: normally distributed, rising along each row, "
                                     "huge and tiny (extreme), or partly -infinity (masked)",
                                     {"normal", "rising", "extreme", "masked"})},
          .input_help = "A .npy file of float32 scores. The rows run along its last axis.",
          .output_help = "Where to write the probabilities, as a .npy file in the shape of the scores",
          .explained = {32, 2048},
          .case_for_output = [](const Showing&) {
            return Case{{100, 1000}};
          }};
}

Softmax::Softmax(const Case& chosen) : shape_(chosen.size) {
  if (chosen.is_generated()) {
    score_ = generated_scores(chosen);
  } else {
    if (chosen.text("--scores") != "normal")
      throw UsageError("--scores is for generated scores, and not for an --input");
    Tensor file = load_npy(chosen.input_file, {"(..., columns)", {}, -INFINITY, FLT_MAX});
    shape_ = file.shape;
    score_ = [values = std::move(file.values)](size_t i) { return values[i]; };
  }
  columns = shape_.extents.back();
  rows = shape_.count() / columns;
  in = buffers.input<float>("in", rows * columns, score_);
  out = output<float>("out", rows * columns);

  reference_.resize(is_predicted() ? 0 : rows, {-FLT_MAX, 0});
  const auto solve = [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      auto& [most, sum] = reference_[row];
      for (size_t i = 0; i < columns; ++i) most = std::max<double>(most, score_(row * columns + i));
      for (size_t i = 0; i < columns; ++i) sum += std::exp(score_(row * columns + i) - most);
    }
  };
  in_parallel(reference_.size(), solve, 50 * columns);
}

Facts Softmax::input() const {
  return {{"rows", static_cast<long long>(rows)}, {"columns", static_cast<long long>(columns)}};
}

Mistake Softmax::find_mistake(Kind) const {
  const auto expected = [&](size_t i) {
    const Row& row = reference_[i / columns];
    return row.sum > 0 ? std::exp(score_(i) - row.most) / row.sum : 0;
  };
  // Each addition rounds once. An exponent is rounded up to four times, and exp() makes that error as many
  // times larger as the exponent is, which is under 88. A GPU flushes anything smaller to zero.
  const double roundings = static_cast<double>(columns) + 4 * 88;
  return compare("out", out, rows * columns, expected, {2 * FLT_MIN, roundings * float_rounding});
}

void Softmax::write_output(const std::string& path) const { save_device_array(path, out, shape_); }
