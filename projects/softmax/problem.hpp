// Each row of scores becomes a row of probabilities: out[j] = exp(in[j]) / (the sum of exp(in[i]) over the
// row).
#pragma once

#include <ladder/problems/tensors.hpp>

class Softmax : public ladder::Problem {
 public:
  size_t rows, columns;
  const float* in;  // A score may be -inf, which masks it. A row of nothing else becomes zeros.
  float* out;

  static ladder::Description describe();
  explicit Softmax(const ladder::Case& chosen);

  ladder::Facts input() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void write_output(const std::string& path) const override;

 private:
  struct Row {
    double most, sum;
  };

  ladder::Size shape_;  // A file may have any number of axes. The rows run along the last.
  std::function<float(size_t)> score_;
  std::vector<Row> reference_;
};
