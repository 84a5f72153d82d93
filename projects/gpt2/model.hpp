// GPT-2's weights and its KV cache, as they lie in memory, and what one step of the model is asked to do.
#pragma once

#include <cmath>
#include <cstdint>
#include <ladder/tensor/matrix.cuh>

using namespace ladder::tensor;

constexpr unsigned head_width = 64;  // Every size of GPT-2 has this.
constexpr unsigned most_heads = 32, most_width = most_heads * head_width;
constexpr float norm_epsilon = 1e-5f;

struct Norm {
  const float *gain, *bias;
};

// out = weights in + bias. The weights have a row for each output.
template <class Weight>
struct Linear {
  const Weight* weights;
  const float* bias;  // It may be null.
  unsigned outputs, inputs;
};

// Each half of a layer adds its result to x, the *residual stream*, which has a row for each token:
//
//   x += projection(attention(qkv(norm(x))))
//   x += down(gelu(up(norm(x))))
template <class Weight>
struct Layer {
  Norm before_attention;
  Linear<Weight> qkv, projection;
  Norm before_mlp;
  Linear<Weight> up, down;
};

struct ModelShape {
  unsigned layers, heads, vocabulary, context;

  static constexpr size_t squares_in_layer = 12, vectors_in_layer = 13;
  __host__ __device__ unsigned width() const { return heads * head_width; }
  size_t matrix_elements() const { return (layers * squares_in_layer * width() + vocabulary) * width(); }
  size_t vector_elements() const { return (layers * vectors_in_layer + 2 + context) * width(); }
};

// The matrices are nearly all of a model, so only they are ever rounded to 16 bits.
template <class Weight>
struct Model : ModelShape {
  const Weight* matrices;
  const float* vectors;

  __host__ __device__ Layer<Weight> layer(unsigned index) const {
    const unsigned w = width();
    const size_t square = size_t{w} * w;
    const Weight* m = matrices + index * squares_in_layer * square;
    const auto v = [&](size_t i) { return vectors + (index * vectors_in_layer + i) * w; };
    return {.before_attention = {v(0), v(1)},
            .qkv = {m, v(2), 3 * w, w},
            .projection = {m + 3 * square, v(5), w, w},
            .before_mlp = {v(6), v(7)},
            .up = {m + 4 * square, v(8), 4 * w, w},
            .down = {m + 8 * square, v(12), w, 4 * w}};
  }

  // It has a row for each token of the vocabulary. At the start x is that row plus the position's. At the end
  // the same matrix turns x into *logits*, a score for each token that might come next.
  __host__ __device__ Linear<Weight> embedding() const {
    return {matrices + layers * squares_in_layer * width() * width(), nullptr, vocabulary, width()};
  }
  __host__ __device__ const Weight* row_of_token(size_t token) const {
    return embedding().weights + token * width();
  }
  __host__ __device__ Norm final_norm() const {
    const float* gain = vectors + layers * vectors_in_layer * width();
    return {gain, gain + width()};
  }
  __host__ __device__ const float* row_of_position(size_t position) const {
    return final_norm().bias + (1 + position) * width();
  }
};

// The *KV cache* keeps each token's keys and values, so that later tokens need not work them out again.
struct Cache {
  fp16* elements;
  unsigned batch, capacity, width;

  enum Kind : uint8_t { keys, values };

  // A sequence has room for `capacity` tokens. A token's row has its heads side by side.
  __host__ __device__ fp16* row_of(unsigned layer, unsigned kind, unsigned sequence,
                                   unsigned position) const {
    return elements + (((size_t{layer} * 2 + kind) * batch + sequence) * capacity + position) * width;
  }
};

// How the next token is chosen. With a temperature of 0 the choice is *greedy*: the largest logit wins.
struct Sampling {
  float temperature;
  unsigned top_k;  // Only so many of the largest logits may win.
  uint64_t seed;

  // Adding this noise to logit / temperature, and taking the largest, draws from their softmax. That is the
  // *Gumbel-max trick*. The noise is a hash, so no generator's state need be kept.
  __host__ __device__ float noise(unsigned sequence, unsigned position, unsigned token) const {
    uint64_t bits = seed;
    for (const uint64_t word : {uint64_t{0}, uint64_t{sequence} << 32 | position, uint64_t{token}}) {
      bits = (bits ^ word) + 0x9e3779b97f4a7c15;
      bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
      bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
      bits ^= bits >> 31;
    }
    return -logf(-logf((static_cast<float>(bits >> 41) + 0.5f) * 0x1p-23f));
  }
};

// Each of a batch's sequences has `cached` tokens that are in the cache, and then `fresh` ones that are not.
// A step adds those to the cache, and chooses the token that follows them.
struct Step {
  unsigned batch, cached, fresh;
  const unsigned* cached_on_device;  // A graph is captured once, and must find the latest count here.
  const int* tokens;                 // batch x capacity
  Cache cache;
  Sampling sampling;
  float* logits;  // batch x vocabulary
  int* next_tokens;
};
