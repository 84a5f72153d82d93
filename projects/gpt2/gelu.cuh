// GPT-2's activation, in as few instructions as will do: prefill has 300 million of them to work out.
#pragma once

// The hardware has 2^x and not e^x. exp2f would add instructions, for results too small to matter here.
constexpr float log2_of_e = 1.442695041f;
__device__ inline float power_of_two(float exponent) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}

// The *GELU* is x (1 + tanh(u)) / 2, a ReLU with a smooth corner. That equals x / (1 + exp(-2 u)).
__device__ inline float gelu(float x) {
  constexpr float factor = -2 * 0.7978845608f * log2_of_e;  // u is 0.798 (x + 0.044715 x^3).
  float reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;"
      : "=f"(reciprocal)
      : "f"(1 + power_of_two(x * (factor + factor * 0.044715f * (x * x)))));
  return x * reciprocal;
}
