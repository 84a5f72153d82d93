// Checks a step one formula at a time, each on the rung's own results for the formulas before. A reference
// for the whole step would not do: a sum near 0 may rightly fall on either side of the ReLU, and then the
// gradients differ by far more than a rounding.
#include <algorithm>
#include <cfloat>
#include <ladder/problems/tensors.hpp>

#include "problem.hpp"

using namespace ladder;

namespace {

// One operand of a product, on the host, with a row for each of its lines.
struct HostLines {
  HostLines(const bf16* matrix, size_t rows, size_t columns, bool are_rows)
      : count(are_rows ? rows : columns), depth(are_rows ? columns : rows), values(rows * columns) {
    const std::vector<bf16> stored = download(matrix, values.size());
    in_parallel(values.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i)
        values[i] = __bfloat162float(stored[are_rows ? i : i % rows * columns + i / rows]);
    });
  }

  size_t count, depth;
  std::vector<float> values;
};

// In any order, each addition is off by at most a rounding of the terms' total size. Tensor cores cut where
// others round, which is twice as much.
template <class TermAt>
Expected sum_of_terms(size_t count, TermAt term_at) {
  double sum = 0, size = 0;
  for (size_t i = 0; i < count; ++i) sum += term_at(i), size += std::abs(term_at(i));
  return {sum, 2 * float_rounding * static_cast<double>(count + 2) * size};
}

template <class T, class ExpectedAt>
Mistake compare_with(const std::string& name, const T* array, size_t count, const ExpectedAt& expected_at) {
  const auto tolerance_at = [&](size_t i) {
    const Expected expected = expected_at(i);
    return std::is_same_v<T, bf16> ? expected.in_bf16()
                                   : Tolerance{expected.error + FLT_MIN, 4 * float_rounding};
  };
  return compare_within(
      name, array, count, [&](size_t i) { return expected_at(i).value; }, tolerance_at);
}

// Holds an array to finish(a's line i . b's line j, its index). Of a large product it works out every 13th
// row, which is one or more for each warp. The other rows must have been written.
template <class T, class Finish>
Mistake compare_product(const std::string& name, const T* array, const HostLines& a, const HostLines& b,
                        Finish finish) {
  const size_t depth = a.depth, stride = a.count * b.count * depth > two_to_the(30) ? 13 : 1;
  std::vector<Expected> sums(blocks_for(a.count, stride) * b.count);
  const auto work_out = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const float *of_a = &a.values[i / b.count * stride * depth], *of_b = &b.values[i % b.count * depth];
      sums[i] = sum_of_terms(depth, [&](size_t k) { return double{of_a[k]} * of_b[k]; });
    }
  };
  in_parallel(sums.size(), work_out, depth);
  return compare_with(name, array, a.count * b.count, [&](size_t index) {
    const size_t row = index / b.count;
    return row % stride == 0 ? finish(sums[row / stride * b.count + index % b.count], index)
                             : Expected{0, 1e30};
  });
}

Mistake check_forward(const Network& network, const Optimiser& start, int index) {
  const Dense& layer = network.layers[index];
  const HostLines in(layer.in, network.batch, layer.inputs, true);
  const HostLines weights(start.rounded + layer.first_weight, layer.outputs, layer.inputs, true);
  const std::vector<float> biases = download(start.parameters + layer.first_bias, layer.outputs);
  const auto finish = [&](Expected sum, size_t i) {
    const double value = sum.value + biases[i % layer.outputs];
    return Expected{index == last_layer ? value : std::max(value, 0.0),
                    sum.error + float_rounding * std::abs(value)};
  };
  if (index == last_layer) return compare_product("logits", network.logits, in, weights, finish);
  return compare_product("hidden_" + std::to_string(index), network.hidden[index], in, weights, finish);
}

Mistake check_loss(const Network& network) {
  const size_t pitch = network.layers[last_layer].outputs;
  const std::vector<float> logits = download(network.logits, network.batch * pitch);
  const std::vector<int> labels = download(network.labels, network.batch);
  std::vector<Expected> losses(network.batch), deltas(logits.size());
  for (size_t row = 0; row < network.batch; ++row) {
    const std::span own(&logits[row * pitch], network.classes);
    const auto [least, most] = std::ranges::minmax(own);
    double sum = 0;
    for (const double logit : own) sum += std::exp(logit - most);
    // A rounding of an exponent is a relative error of its power.
    const double error = 4 * float_rounding * (network.classes + 4 + 2.0 * std::max(most, -least));
    losses[row] = {std::log(sum) + most - own[labels[row]], error};
    for (int i = 0; i < std::ssize(own); ++i) {
      const double probability = std::exp(double{own[i]} - most) / sum;
      deltas[row * pitch + i] = {(probability - (i == labels[row])) / network.batch,
                                 error * probability / network.batch};
    }
  }
  if (Mistake mistake =
          compare_with("losses", network.losses, losses.size(), [&](size_t i) { return losses[i]; }))
    return mistake;
  return compare_with("delta_2", network.layers[last_layer].delta, deltas.size(),
                      [&](size_t i) { return deltas[i]; });
}

// Checks the delta of the layer before this one.
Mistake check_backward(const Network& network, const Optimiser& start, int index) {
  const Dense& layer = network.layers[index];
  const std::vector<bf16> hidden = download(layer.in, size_t{network.batch} * layer.inputs);
  return compare_product(
      "delta_" + std::to_string(index - 1), network.layers[index - 1].delta,
      {layer.delta, network.batch, layer.outputs, true},
      {start.rounded + layer.first_weight, layer.outputs, layer.inputs, false},
      [&](Expected sum, size_t i) { return __bfloat162float(hidden[i]) > 0 ? sum : Expected{}; });
}

// No rung need store a whole gradient, but AdamW's running mean shows it.
Mistake check_gradient(const Network& network, const Optimiser& start, int index) {
  const Dense& layer = network.layers[index];
  const std::vector<float> before = download(start.means, start.count);
  const auto mean_at = [&](Expected gradient, size_t i) {
    const double kept = double{mean_decay} * before[i], added = (1 - mean_decay) * gradient.value;
    return Expected{kept + added, (1 - mean_decay) * gradient.error +
                                      4 * float_rounding * (std::abs(kept) + std::abs(added))};
  };
  const HostLines delta(layer.delta, network.batch, layer.outputs, false);
  std::vector<Expected> of_biases(layer.outputs);
  for (size_t i = 0; i < layer.outputs; ++i) {
    const Expected sum =
        sum_of_terms(network.batch, [&](size_t k) { return double{delta.values[i * network.batch + k]}; });
    of_biases[i] = mean_at(sum, layer.first_bias + i);
  }
  const float* means = network.optimiser.means;
  const std::string name = "the mean gradient of ", number = std::to_string(index);
  if (Mistake mistake = compare_with(name + "b" + number, means + layer.first_bias, layer.outputs,
                                     [&](size_t i) { return of_biases[i]; }))
    return mistake;
  return compare_product(name + "W" + number, means + layer.first_weight, delta,
                         {layer.in, network.batch, layer.inputs, false},
                         [&](Expected sum, size_t i) { return mean_at(sum, layer.first_weight + i); });
}

Mistake check_update(const Optimiser& start, const Optimiser& end) {
  const unsigned steps = download(start.steps, 1)[0] + 1;
  if (Mistake mistake = compare("steps", end.steps, 1, [&](size_t) { return steps; })) return mistake;
  const auto floats = [&](const float* array) { return download(array, start.count); };
  const std::vector<float> old_parameters = floats(start.parameters), old_means = floats(start.means),
                           old_squares = floats(start.squares), parameters = floats(end.parameters),
                           means = floats(end.means), squares = floats(end.squares);

  const auto square_at = [&](size_t i) {
    const double gradient = std::abs(means[i] - double{mean_decay} * old_means[i]) / (1 - mean_decay);
    const double slack =
        4 * float_rounding * (std::abs(means[i]) + std::abs(old_means[i])) / (1 - mean_decay);
    return Expected{double{square_decay} * old_squares[i] + (1 - square_decay) * gradient * gradient,
                    (1 - square_decay) * slack * (2 * gradient + slack)};
  };
  if (Mistake mistake = compare_with("squares", end.squares, start.count, square_at)) return mistake;

  // In floats, 1 - square_decay^steps keeps only about four digits.
  const double of_means = 1 - std::pow(double{mean_decay}, steps),
               of_squares = 1 - std::pow(double{square_decay}, steps);
  const auto parameter_at = [&](size_t i) {
    const double move =
        start.rate * means[i] / of_means / (std::sqrt(squares[i] / of_squares) + adam_epsilon);
    return Expected{old_parameters[i] * (1 - double{start.rate} * weight_decay) - move,
                    1e-3 * std::abs(move) + 4 * float_rounding * std::abs(old_parameters[i])};
  };
  if (Mistake mistake = compare_with("parameters", end.parameters, start.count, parameter_at)) return mistake;
  return compare("rounded", end.rounded, start.count,
                 [&](size_t i) { return rounded_to_bf16(parameters[i]); });
}

}  // namespace

Mistake find_mistake_in_step(const Network& network, const Optimiser& start) {
  Mistake mistake;
  for (int layer = 0; layer < layer_count && !mistake; ++layer)
    mistake = check_forward(network, start, layer);
  if (!mistake) mistake = check_loss(network);
  for (int layer = last_layer; layer > 0 && !mistake; --layer)
    mistake = check_backward(network, start, layer);
  for (int layer = last_layer; layer >= 0 && !mistake; --layer)
    mistake = check_gradient(network, start, layer);
  return mistake ? mistake : check_update(start, network.optimiser);
}
