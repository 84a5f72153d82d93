#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/parallel.hpp>
#include <numeric>

namespace {

// `count` is a multiple of 16. With that many separate sums, the compiler can use vector instructions.
float dot(const float* a, const float* b, size_t count) {
  float sums[16] = {};
  for (size_t i = 0; i < count; i += 16) {
#pragma GCC unroll 16
    for (size_t j = 0; j < 16; ++j) sums[j] += a[i + j] * b[i + j];
  }
  return std::accumulate(sums, sums + 16, 0.0f);
}

std::vector<float> applied(const Linear<float>& linear, const std::vector<float>& in) {
  constexpr size_t rows_at_once = 32;  // They stay in the CPU's cache while the weights go by.
  const size_t rows = in.size() / linear.inputs;
  std::vector<float> out(rows * linear.outputs);
  const auto work_out = [&](size_t begin, size_t end) {
    for (size_t top = 0; top < rows; top += rows_at_once) {
      for (size_t output = begin; output < end; ++output) {
        const float *weights = linear.weights + output * linear.inputs,
                    bias = linear.bias ? linear.bias[output] : 0;
        for (size_t row = top; row < std::min(top + rows_at_once, rows); ++row)
          out[row * linear.outputs + output] = dot(weights, &in[row * linear.inputs], linear.inputs) + bias;
      }
    }
  };
  ladder::in_parallel(linear.outputs, work_out, in.size());
  return out;
}

std::vector<float> normed(std::vector<float> x, Norm norm, unsigned width) {
  for (float* row = x.data(); row != x.data() + x.size(); row += width) {
    const double mean = std::accumulate(row, row + width, 0.0) / width;
    double squares = 0;
    for (unsigned i = 0; i < width; ++i) squares += (row[i] - mean) * (row[i] - mean);
    const double scale = 1 / std::sqrt(squares / width + norm_epsilon);
    for (unsigned i = 0; i < width; ++i)
      row[i] = static_cast<float>((row[i] - mean) * scale * norm.gain[i] + norm.bias[i]);
  }
  return x;
}

std::vector<float> after_gelu(std::vector<float> values) {
  ladder::in_parallel(values.size(), [&](size_t begin, size_t end) {
    for (float& x : std::span(&values[begin], end - begin))
      x = 0.5f * x * (1 + std::tanh(0.7978845608f * (x + 0.044715f * x * x * x)));
  });
  return values;
}

void add_to(std::vector<float>& x, const std::vector<float>& addend) {
  std::ranges::transform(x, addend, x.begin(), std::plus());
}

}  // namespace

// `qkv` has all the tokens. The result has only those from length_ on.
Reference::Rows Reference::attend(const Rows& qkv) const {
  const size_t width = model_.width(), fresh = qkv.size() / (3 * width) - length_;
  Rows out(fresh * width);
  const auto work_out = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t column = i / fresh * head_width, row = i % fresh, position = length_ + row;
      const auto at = [&](size_t token, size_t which) { return &qkv[(3 * token + which) * width + column]; };
      std::vector<float> weights(position + 1);
      for (size_t key = 0; key <= position; ++key)
        weights[key] = dot(at(position, 0), at(key, 1), head_width) / std::sqrt(float{head_width});
      const float most = std::ranges::max(weights);
      float sum = 0, mean[head_width] = {};
      for (float& weight : weights) sum += weight = std::exp(weight - most);
      for (size_t key = 0; key <= position; ++key) {
        for (size_t j = 0; j < head_width; ++j) mean[j] += weights[key] / sum * at(key, 2)[j];
      }
      std::ranges::copy(mean, &out[row * width + column]);
    }
  };
  ladder::in_parallel(model_.heads * fresh, work_out, (length_ + fresh) * head_width);
  return out;
}

void Reference::extend(std::span<const int> tokens) {
  if (tokens.empty()) return;
  const unsigned width = model_.width();
  Rows x(tokens.size() * width);
  for (size_t i = 0; i < x.size(); ++i)
    x[i] = model_.row_of_token(tokens[i / width])[i % width] +
           model_.row_of_position(length_ + i / width)[i % width];

  for (unsigned index = 0; index < model_.layers; ++index) {
    const Layer<float> layer = model_.layer(index);
    const Rows qkv = applied(layer.qkv, normed(x, layer.before_attention, width));
    qkv_[index].insert(qkv_[index].end(), qkv.begin(), qkv.end());
    add_to(x, applied(layer.projection, attend(qkv_[index])));
    add_to(x, applied(layer.down, after_gelu(applied(layer.up, normed(x, layer.before_mlp, width)))));
  }
  logits_ = applied(model_.embedding(), normed({x.end() - width, x.end()}, model_.final_norm(), width));
  length_ += tokens.size();
}
