// The reference for every pass, in doubles, and the error that each result may have in floats.
#include <cmath>

#include "problem.hpp"

using namespace ladder;

namespace {

template <class T, class ExpectedAt>
Mistake compare_to(const char* name, const T* output, size_t count, const ExpectedAt& at) {
  const auto tolerance = [&](size_t i) {
    return std::is_same_v<T, bf16> ? at(i).in_bf16() : Tolerance{at(i).error + 0x1p-126};
  };
  return compare_within(
      name, output, count, [&](size_t i) { return at(i).value; }, tolerance);
}

}  // namespace

// The norm sees the sum as it is stored, which is rounded.
double LayerNorm::x_at(size_t index) const {
  return residual.sum ? rounded_to_bf16(x_.in_bf16(index) + addend_.in_bf16(index)) : x_.in_bf16(index);
}

double LayerNorm::normalised_at(size_t index) const {
  const Row& row = rows_[index / layer.columns];
  return (x_at(index) - row.mean) * row.scale;
}

LayerNorm::Row LayerNorm::solve_row(size_t row) const {
  const size_t columns = layer.columns, first = row * columns;
  std::vector<double> x(columns);
  for (size_t i = 0; i < columns; ++i) x[i] = x_at(first + i);

  Row solved;
  double variance = 0;
  for (const double value : x) solved.mean += layer.is_rms ? 0 : value;
  solved.mean /= columns;
  for (const double value : x) variance += (value - solved.mean) * (value - solved.mean) / columns;
  solved.scale = 1 / std::sqrt(variance + epsilon);

  // A sum is rounded once for each of a lane's additions, and a few more times between the lanes. The mean's
  // error counts for more if the mean is far from zero, measured in deviations.
  const size_t roundings = columns / 32 + 16;
  solved.error = 2 * roundings * float_rounding * (1 + std::abs(solved.mean) * solved.scale);

  for (size_t i = 0; gradients.x && i < columns; ++i) {
    const double g = double{y_gradient_.in_bf16(first + i)} * gain_.in_bf16(i);
    solved.mean_g += layer.is_rms ? 0 : g / columns;
    solved.mean_gn += g * (x[i] - solved.mean) * solved.scale / columns;
    solved.most_g = std::max(solved.most_g, std::abs(g));
  }
  return solved;
}

void LayerNorm::solve_columns(bool is_noise) {
  gain_gradient_.resize(layer.columns);
  bias_gradient_.resize(layer.columns);
  const double summing = roundings_in_sum(layer.rows, is_noise) * float_rounding;
  const auto solve = [&](size_t begin, size_t end) {
    for (size_t row = 0; row < layer.rows; ++row) {
      for (size_t column = begin; column < end; ++column) {
        const size_t index = row * layer.columns + column;
        const double gradient = y_gradient_.in_bf16(index), normalised = normalised_at(index);
        gain_gradient_[column].value += gradient * normalised;
        gain_gradient_[column].error +=
            std::abs(gradient) * (1 + std::abs(normalised)) * (summing + rows_[row].error);
        bias_gradient_[column].value += gradient;
        bias_gradient_[column].error += std::abs(gradient) * summing;
      }
    }
  };
  in_parallel(layer.columns, solve, 50 * layer.rows);
}

Expected LayerNorm::y_at(size_t index) const {
  const size_t column = index % layer.columns;
  const double normalised = normalised_at(index), gain = gain_.in_bf16(column);
  const double y = normalised * gain + (layer.is_rms ? 0 : bias_.in_bf16(column));
  return {y, std::abs(gain) * (1 + std::abs(normalised)) * rows_[index / layer.columns].error +
                 std::abs(y) * float_rounding};
}

Expected LayerNorm::x_gradient_at(size_t index) const {
  const Row& row = rows_[index / layer.columns];
  const double normalised = normalised_at(index);
  const double g = double{y_gradient_.in_bf16(index)} * gain_.in_bf16(index % layer.columns);
  // Each of the three terms, and the scale, may have the row's error.
  return {row.scale * (g - row.mean_g - normalised * row.mean_gn),
          4 * row.scale * row.most_g * (1 + std::abs(normalised)) * row.error};
}

Mistake LayerNorm::find_mistake(Kind) const {
  const size_t count = shape_.count();
  Mistake mistake;
  if (residual.sum) mistake = compare("residual.sum", residual.sum, count, [&](size_t i) { return x_at(i); });
  if (mistake) return mistake;
  if (layer.y) return compare_to("y", layer.y, count, [&](size_t i) { return y_at(i); });

  mistake = compare_to("gradients.x", gradients.x, count, [&](size_t i) { return x_gradient_at(i); });
  if (mistake) return mistake;
  mistake = compare_to("gradients.gain", gradients.gain, layer.columns,
                       [&](size_t i) { return gain_gradient_[i]; });
  if (mistake || layer.is_rms) return mistake;
  return compare_to("gradients.bias", gradients.bias, layer.columns,
                    [&](size_t i) { return bias_gradient_[i]; });
}
