// Days 20 and 21: a neural network's activation function, on every element of an array.
#pragma once

#include <ladder/baselines/thrust_activation.hpp>
#include <ladder/exercise.hpp>

namespace ladder {

// out = in where that is positive, and slope * in elsewhere.
struct Activation : Problem {
  size_t count;
  const float* in;
  float* out;

  static Description describe(const char* name, const char* title) {
    return {.name = name, .title = title, .standard = {{{two_to_the(28)}}}, .most_on_cpu = two_to_the(24)};
  }

  Activation(const Case& chosen, float slope) : count(chosen.size.count()), slope_(slope) {
    in = random_input<float>("in", count, -1, 1);
    out = output<float>("out", count);
    flops = count;
    expect(out, {}, [&](std::span<double> want) {
      const std::vector<float> x = host_copy(in);
      for (size_t i = 0; i < count; ++i) want[i] = x[i] < 0 ? slope * x[i] + 0 : x[i];  // + 0 turns -0 to 0
    });
  }

  std::vector<Baseline> baselines() override { return {thrust_activation(in, out, count, slope_)}; }

 private:
  float slope_;
};

struct Relu : Activation {
  static Description describe() { return Activation::describe("relu", "ReLU"); }
  explicit Relu(const Case& chosen) : Activation(chosen, 0) {}
};

struct LeakyRelu : Activation {
  static constexpr float slope = 0.01f;

  const float* host_in = buffers.host_twin(in);  // These two are in the host's pinned memory.
  float* host_out = buffers.host_twin(out);
  float* staging = workspace<float>("staging", count);

  static Description describe() { return Activation::describe("leaky_relu", "Leaky ReLU"); }
  explicit LeakyRelu(const Case& chosen) : Activation(chosen, slope) {}
};

}  // namespace ladder
