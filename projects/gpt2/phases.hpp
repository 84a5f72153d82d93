// The plan for one token. A layer has five *phases*, each of which needs all of the one before: four products
// of a matrix and a vector, with attention after the first. The host works out their addresses beforehand,
// which keeps that arithmetic off the critical path.
#pragma once

#include <algorithm>
#include <ladder/blocks.hpp>

#include "model.hpp"

// As in the attention project, a head's keys are split among blocks. A Split is one block's partial result:
// its weighted values, its largest score, and its sum of weights.
constexpr unsigned splits_of_head = 4, fours_in_head = head_width / 4;
struct Split {
  float4 values[fours_in_head];
  float4 most_and_sum;  // in x and y
};

// A *segment* is `width` weights: a row of most matrices, and a quarter of a row of `down`. A block takes a
// *stage* of segments at a time.
constexpr unsigned most_segments = 24, weights_in_stage = most_segments * 768;

// out = activation(weights input + bias) + residual
struct Product {
  Linear<fp16> linear;
  const float* in;
  float* out;
  Norm norm{};
  const float* residual = nullptr;
  unsigned rows_of_block = 0, rows_in_stage = 0;
};

// The five products come first.
struct Phase {
  enum Kind : uint8_t { qkv, projection, up, down, logits, attention, embedding };
};
constexpr const char* phase_names[] = {"qkv", "projection", "up", "down", "logits", "attention", "embedding"};

// Each layer has activations of its own, so that every value is written only once.
inline size_t activations_in_layer(const ModelShape& shape) {
  return 9 * size_t{shape.width()} + sizeof(Split) / sizeof(float) * splits_of_head * shape.heads;
}
inline size_t all_activations(const ModelShape& shape) {
  return shape.layers * activations_in_layer(shape) + shape.width();
}

struct Decoding {
  Decoding(const Model<fp16>& model, const Step& step, unsigned fresh_token, float* activations,
           unsigned blocks)
      : model(model),
        step(step),
        fresh_token(fresh_token),
        blocks(blocks),
        matrix_stride(model.squares_in_layer * model.width() * model.width()),
        vector_stride(model.vectors_in_layer * model.width()),
        activation_stride(activations_in_layer(model)),
        x(activations) {
    const size_t width = model.width();
    float *q = x + width, *after_attention = q + 3 * width, *hidden = after_attention + width,
          *splits = hidden + 4 * width;
    const Layer<fp16> layer = model.layer(0);
    products[Phase::qkv] = {layer.qkv, x, q, layer.before_attention};
    products[Phase::projection] = {layer.projection, splits, after_attention, {}, x};
    products[Phase::up] = {layer.up, after_attention, hidden, layer.before_mlp};
    products[Phase::down] = {layer.down, hidden, x + activation_stride, {}, after_attention};
    products[Phase::logits] = {model.embedding(), x + size_t{model.layers} * activation_stride, step.logits,
                               model.final_norm()};

    // With shares that are rounded up, a block that has rows of `projection` or `down` also has rows of `qkv`
    // and `up`. It has then waited for the residual already, which apply() relies on.
    const unsigned segments = std::min(most_segments, weights_in_stage / model.width());
    for (Product& product : products) {
      product.rows_of_block = ladder::blocks_for(product.linear.outputs, blocks);
      product.rows_in_stage = segments / (product.linear.inputs / model.width());
    }
  }

  // Of a prompt, only the last token needs logits.
  __host__ __device__ bool wants_logits() const { return fresh_token + 1 == step.fresh; }
  __device__ unsigned position() const { return *step.cached_on_device + fresh_token; }

  Model<fp16> model;
  Step step;
  unsigned fresh_token;  // which of the step's
  unsigned blocks;
  // The table has the first layer's arrays. Each later layer's are this much further on.
  unsigned matrix_stride, vector_stride, activation_stride;
  float* x;
  Product products[Phase::logits + 1]{};
};

// Calls visit(a PhaseTag, the layer) for each phase, in order. The phase is a type, so that each gets code of
// its own.
template <Phase::Kind phase>
struct PhaseTag {};

#pragma nv_exec_check_disable  // The host's visitors launch kernels, and the device's run phases.
template <class Visit>
__host__ __device__ void for_each_phase(const Decoding& decoding, Visit visit) {
  visit(PhaseTag<Phase::embedding>(), 0);
  for (unsigned layer = 0; layer < decoding.model.layers; ++layer) {
    visit(PhaseTag<Phase::qkv>(), layer), visit(PhaseTag<Phase::attention>(), layer);
    visit(PhaseTag<Phase::projection>(), layer);
    visit(PhaseTag<Phase::up>(), layer), visit(PhaseTag<Phase::down>(), layer);
  }
  if (decoding.wants_logits()) visit(PhaseTag<Phase::logits>(), 0);
}
