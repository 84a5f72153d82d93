// The end of every rung: one kernel updates all the parameters. It reads and writes 26 bytes for each,
// besides the gradient, so memory is its limit.
#pragma once

#include <ladder/tensor/fours.cuh>
#include <ladder/tensor/sequence.cuh>

#include "network.hpp"

// The gradient of one W or b is a sum over the batch. Many blocks share that out, and each leaves a *part*.
// Atomics could add those up, but in an order that changes, so no run could be repeated exactly.
struct Gradient {
  float* parts;
  unsigned part_count, first, count;  // The last two say which parameters it is for.
};

// They are in the parameters' order.
struct Gradients {
  Gradient of_biases[layer_count], of_weights[layer_count];
};

constexpr unsigned adamw_threads = 256;

// A thread takes four parameters. But a bias has a part for every 32 examples, which one thread would be slow
// to add up. So there a whole warp shares the four.
inline unsigned threads_for_adamw(const Network& network) {
  const unsigned biases = network.layers[0].first_weight;
  return (32 * biases + network.optimiser.count - biases) / 4;
}

__global__ void __launch_bounds__(adamw_threads)
    adamw(LaunchInfo launch, Optimiser optimiser, Gradients gradients) {
  launch.wait();
  const unsigned thread = blockIdx.x * adamw_threads + threadIdx.x, biases = gradients.of_weights[0].first;
  const bool is_bias = thread < 8 * biases;
  const unsigned index = is_bias ? thread / 32 * 4 : biases + 4 * (thread - 8 * biases),
                 group_size = is_bias ? 32 : 1;
  if (index >= optimiser.count) return;
  Gradient own{};
#pragma unroll
  for (int i = 0; i < 2 * layer_count; ++i) {
    const Gradient other = i < layer_count ? gradients.of_biases[i] : gradients.of_weights[i - layer_count];
    if (index >= other.first) own = other;
  }
  const float4 parameter = load_four(optimiser.parameters + index),
               old_mean = load_four(optimiser.means + index),
               old_square = load_four(optimiser.squares + index);
  const auto steps = static_cast<float>(*optimiser.steps);
  float4 gradient{};
  for (unsigned first = thread % group_size; first < own.part_count; first += 4 * group_size) {
    float4 parts[4] = {};
#pragma unroll
    for (unsigned i = 0, part = first; i < 4; ++i, part += group_size) {
      if (part < own.part_count)
        parts[i] = load_four(own.parts + size_t{part} * own.count + (index - own.first));
    }
    gradient = gradient + (parts[0] + parts[1]) + (parts[2] + parts[3]);
  }
  if (is_bias) gradient = sum_across_lanes<1>(gradient), __syncwarp();
  if (thread % group_size != 0) return;

  const float4 mean = old_mean * mean_decay + gradient * (1 - mean_decay);
  const float4 square =
      old_square * square_decay + each_of([](float g) { return g * g; }, gradient) * (1 - square_decay);
  // The running means start at 0, which makes the early ones too small by these factors.
  const float of_mean = 1 / (1 - __powf(mean_decay, steps)),
              of_square = 1 / (1 - __powf(square_decay, steps));
  const auto update = [&](float value, float own_mean, float own_square) {
    const float direction = __fdividef(own_mean * of_mean, sqrtf(own_square * of_square) + adam_epsilon);
    return value - optimiser.rate * (direction + weight_decay * value);
  };
  const float4 updated = each_of(update, parameter, mean, square);
  store_four(optimiser.means + index, mean), store_four(optimiser.squares + index, square);
  store_four(optimiser.parameters + index, updated), store_four(optimiser.rounded + index, updated);
}
