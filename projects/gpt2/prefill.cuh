// *Prefill* takes many tokens through the model at once. Each weight is then used for every token, so the
// tensor cores are the limit. The bias, the GELU, the residual and the cache's layout are all epilogues of
// the products, which leaves seven kernels for a layer.
#pragma once

#include "gelu.cuh"
#include "prefill_attention.cuh"
#include "problem.hpp"

// In these two kernels a warp takes a row.
constexpr unsigned row_warps = 8, row_threads = 32 * row_warps;

__global__ void embed_prompts(LaunchInfo launch, Model<fp16> model, Step step, fp16* x) {
  launch.wait();
  const unsigned row = blockIdx.x * row_warps + threadIdx.x / 32, position = row % step.fresh,
                 width = model.width();
  if (row >= step.batch * step.fresh) return;
  const fp16* of_token = model.row_of_token(step.tokens[row / step.fresh * step.cache.capacity + position]);
#pragma unroll 6
  for (unsigned column = threadIdx.x % 32 * 4; column < width; column += 128)
    store_four(x + size_t{row} * width + column,
               load_four(of_token + column) + load_four(model.row_of_position(position) + column));
}

// This is layernorm's rung `packed`: the row is read once, and kept in registers. Rows of `in` are `pitch`
// apart.
template <int most_fours>
__global__ void __launch_bounds__(row_threads)
    norm_rows(LaunchInfo launch, const fp16* in, size_t pitch, Norm norm, Matrix<fp16> out) {
  launch.wait();
  const unsigned row = blockIdx.x * row_warps + threadIdx.x / 32, width = out.columns;
  if (row >= out.rows) return;
  const auto for_each_four = [&](auto visit) {
#pragma unroll
    for (unsigned i = 0, column = threadIdx.x % 32 * 4; i < most_fours; ++i, column += 128) {
      if (column < width) visit(i, column);
    }
  };
  uint2 bits[most_fours] = {};
  for_each_four([&](unsigned i, unsigned column) {
    bits[i] = *reinterpret_cast<const uint2*>(in + row * pitch + column);
  });
  float sum = 0, squares = 0;
  for_each_four([&](unsigned i, unsigned) { sum += total_of(widen<fp16>(bits[i])); });
  const float mean = ladder::sum_in_all_lanes(sum) / static_cast<float>(width);
  const auto centred = [&](unsigned i) { return widen<fp16>(bits[i]) + float4{-mean, -mean, -mean, -mean}; };
  for_each_four([&](unsigned i, unsigned) { squares = add_dot(squares, centred(i), centred(i)); });
  const float scale = rsqrtf(ladder::sum_in_all_lanes(squares) / static_cast<float>(width) + norm_epsilon);
  for_each_four([&](unsigned i, unsigned column) {
    const auto normed = [=](float value, float gain, float bias) { return value * scale * gain + bias; };
    const auto constant = [=](const float* vector) {
      return __ldg(reinterpret_cast<const float4*>(vector + column));
    };
    store_four(out.at(row, column), each_of(normed, centred(i), constant(norm.gain), constant(norm.bias)));
  });
}

// ---- The epilogues ----

// The queries go to q, and the keys and values to the cache. Only a batch of one has a cache with room to
// spare, so a token has the same row in all three.
struct ToQueriesAndCache {
  const float* bias;
  fp16 *q, *keys, *values;
  unsigned width;

  __device__ float4 operator()(float4 sums, float4, Place at) const {
    fp16* column = at.column < width       ? q + at.column
                   : at.column < 2 * width ? keys + (at.column - width)
                                           : values + (at.column - 2 * width);
    return store_four(column + size_t{at.row} * width, sums);
  }
};

struct WithGelu {
  const float* bias;
  Matrix<fp16> out;

  __device__ float4 operator()(float4 sums, float4, Place at) const {
    return store_four(out.at(at.row, at.column), each_of([](float sum) { return gelu(sum); }, sums));
  }
};

struct AddedToResidual {
  const float* bias;
  Matrix<fp16> operand;  // the residual stream

  __device__ float4 operator()(float4 sums, float4 x, Place at) const {
    return store_four(operand.at(at.row, at.column), x + sums);
  }
};

// The vocabulary is an odd number, so these rows are not aligned.
struct ToLogits {
  Matrix<float> logits;

  __device__ float4 operator()(float4 sums, float4, Place at) const {
    const float values[] = {sums.x, sums.y, sums.z, sums.w};
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      if (at.column + i < logits.columns) *logits.at(at.row, at.column + i) = values[i];
    }
    return sums;
  }
};

// ---- The model ----

// The cache must be empty.
inline void prefill(Sequence& sequence, Gpt2& gpt2) {
  require_sm_80();
  const Model<fp16>& model = gpt2.model;
  const Step& step = gpt2.step;
  const size_t rows = size_t{step.batch} * step.fresh, width = model.width();
  const auto matrix = [&](const char* name, size_t columns) {
    return Matrix<fp16>{gpt2.buffers.scratch<fp16>(name, rows * columns), rows, columns};
  };
  const Matrix<fp16> x = matrix("x in fp16", width), normed = matrix("normed in fp16", width),
                     q = matrix("q", width), hidden = matrix("hidden in fp16", 4 * width);
  const auto norm = [&](const fp16* in, size_t pitch, Norm weights, const Matrix<fp16>& out) {
    sequence.launch("layer norm", {ladder::blocks_for(out.rows, row_warps), row_threads},
                    width <= 768 ? norm_rows<6> : norm_rows<most_width / 128>, in, pitch, weights, out);
  };
  const auto multiply = [&](const char* part, const Matrix<fp16>& in, const Linear<fp16>& linear,
                            auto epilogue) {
    multiply_layer(sequence, part, rows_of(in.elements, in.rows, in.columns),
                   rows_of(linear.weights, linear.outputs, linear.inputs), epilogue);
  };

  sequence.launch("embedding", {ladder::blocks_for(rows, row_warps), row_threads}, embed_prompts, model, step,
                  x.elements);
  for (unsigned index = 0; index < model.layers; ++index) {
    const Layer<fp16> layer = model.layer(index);
    norm(x.elements, width, layer.before_attention, normed);
    fp16 *keys = step.cache.row_of(index, Cache::keys, 0, 0),
         *values = step.cache.row_of(index, Cache::values, 0, 0);
    multiply("qkv", normed, layer.qkv,
             ToQueriesAndCache{layer.qkv.bias, q.elements, keys, values, model.width()});
    attend_to_prompts(sequence,
                      {step.batch, step.fresh, model.heads, q.elements, keys, values, normed.elements},
                      loaded_instructions().sm_90a);
    multiply("projection", normed, layer.projection, AddedToResidual{layer.projection.bias, x});
    norm(x.elements, width, layer.before_mlp, normed);
    multiply("up", normed, layer.up, WithGelu{layer.up.bias, hidden});
    multiply("down", hidden, layer.down, AddedToResidual{layer.down.bias, x});
  }
  const Matrix<fp16> last_tokens{normed.elements, step.batch, width};
  norm(x.elements + (step.fresh - 1) * width, step.fresh * width, model.final_norm(), last_tokens);
  multiply("logits", last_tokens, model.embedding(), ToLogits{{step.logits, step.batch, model.vocabulary}});
}
