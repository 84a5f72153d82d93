#include <ladder/baselines/ceilings.hpp>
#include <ladder/blocks.hpp>

namespace ladder {
namespace {

constexpr int chains = 8, steps = 4096;  // independent chains, so that no multiply-add waits for the last

__global__ void multiply_add(float* sink, float factor) {
  float values[chains];
  for (int chain = 0; chain < chains; ++chain) values[chain] = threadIdx.x + chain;
#pragma unroll 64
  for (int step = 0; step < steps; ++step) {
    for (float& value : values) value = fmaf(value, factor, 1);
  }
  float sum = 0;
  for (const float value : values) sum += value;
  if (sum < 0) *sink = sum;  // Never true, but it forces the compiler to compute the sum.
}

}  // namespace

Baseline fma_ceiling() {
  if (!on_gpu) return Baseline::missing("fma_peak", Kind::ceiling, "needs a GPU");
  constexpr unsigned block = 256;
  const unsigned grid = 8 * blocks_to_fill_device(block);
  const auto run = [=, sink = allocate_device(sizeof(float))] {
    multiply_add<<<grid, block>>>(static_cast<float*>(sink.get()), 0.999f);
  };
  return {"fma_peak", Kind::ceiling, run, 0, size_t{2} * chains * steps * block * grid};
}

}  // namespace ladder
