// Layer norm gives each row a mean of 0 and a variance of 1, and then a learned gain and bias for each
// column:
//
//   y = (x - mean) / sqrt(variance + epsilon) * gain + bias
//
// RMS norm is the same with a mean of 0 and no bias. The arrays are bf16, and all sums are floats.
#pragma once

#include <ladder/problems/tensors.hpp>

using bf16 = __nv_bfloat16;

constexpr float epsilon = 1e-5f;  // It keeps a constant row from dividing by zero.

struct Layer {
  size_t rows;
  unsigned columns;
  bool is_rms;
  const bf16 *x, *gain, *bias;  // RMS norm has no bias.
  bf16* y;
};

// In a transformer, a norm's input is a sum: x plus the *residual*. The next layer needs that sum too.
struct Residual {
  const bf16* addend;
  bf16* sum;
};

// Training needs the gradients of a loss: how fast it changes with each x, gain and bias. They follow from
// its gradient in y.
struct Gradients {
  const bf16* y;
  bf16* x;
  float *gain, *bias;  // They hold rubbish until a rung clears them.
};

class LayerNorm : public ladder::Problem {
 public:
  Layer layer{};
  Residual residual{};    // for --pass residual
  Gradients gradients{};  // for --pass backward, which has no layer.y

  static ladder::Description describe();
  explicit LayerNorm(const ladder::Case& chosen);

  ladder::Facts input() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void write_output(const std::string& path) const override;
  void write_own_output(const std::string& option, const std::string& path) const override;

 private:
  // The reference's figures for one row.
  struct Row {
    double mean = 0, scale = 0;  // The scale is 1 / sqrt(variance + epsilon).
    double error = 0;            // the most by which floats may miss a normalised value of 1
    // For the backward pass, with g = gradient * gain: the means of g and of g * normalised, and the largest
    // |g|.
    double mean_g = 0, mean_gn = 0, most_g = 0;
  };

  void read_inputs(const ladder::Case& chosen);
  double x_at(size_t index) const;
  double normalised_at(size_t index) const;
  Row solve_row(size_t row) const;
  void solve_columns(bool is_noise);
  ladder::Expected y_at(size_t index) const;
  ladder::Expected x_gradient_at(size_t index) const;

  ladder::Size shape_;  // A file may have any number of axes. The rows run along the last.
  ladder::Values x_, gain_, bias_, addend_, y_gradient_;
  std::vector<Row> rows_;
  std::vector<ladder::Expected> gain_gradient_, bias_gradient_;
};
