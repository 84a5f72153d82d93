// A network of three layers, and one step of training it on a batch of examples.
//
//   forward     hidden 0 = relu(inputs W0' + b0)          W' is W transposed
//               hidden 1 = relu(hidden 0 W1' + b1)
//               logits   = hidden 1 W2' + b2
//               loss     = the mean of -log(softmax(logits)[label])
//
// A layer's *delta* is the loss's gradient with respect to its sums, before any ReLU. *Backpropagation* is
// the chain rule, from the last layer to the first:
//
//   backward    delta 2 = (softmax(logits) - 1 at the label) / batch
//               delta 1 = delta 2 W2, where hidden 1 > 0, and otherwise 0
//               delta 0 = delta 1 W1, where hidden 0 > 0
//               a layer's gradient is delta' times its input for W, and delta's column sums for b
#pragma once

#include <ladder/tensor/matrix.cuh>

using namespace ladder::tensor;

constexpr int layer_count = 3, last_layer = layer_count - 1;

// W has a row for each output. `in` and `delta` have a row for each example.
struct Dense {
  unsigned inputs, outputs;
  unsigned first_weight, first_bias;  // among the parameters
  const bf16* in;
  bf16* delta;
};

// *AdamW* moves each parameter against the running mean of its gradient, over the root of the running mean of
// its square. It also shrinks each a little, which is *weight decay*. These are PyTorch's defaults.
constexpr float mean_decay = 0.9f, square_decay = 0.999f, adam_epsilon = 1e-8f, weight_decay = 0.01f;

// Products take the parameters rounded to bf16. A step is often smaller than that rounding, so the parameters
// themselves are floats. This is *mixed precision*.
struct Optimiser {
  unsigned count;
  float rate;
  float *parameters, *means, *squares;
  bf16* rounded;
  // The steps so far, with the current one. A graph's arguments cannot change, so the count is on the GPU.
  unsigned* steps;
};

struct Network {
  unsigned batch, classes;
  Dense layers[layer_count];
  bf16* hidden[last_layer];
  const int* labels;
  float *logits, *losses;
  Optimiser optimiser;

  const bf16* weights_of(int layer) const { return optimiser.rounded + layers[layer].first_weight; }
  const float* biases_of(int layer) const { return optimiser.parameters + layers[layer].first_bias; }
};
