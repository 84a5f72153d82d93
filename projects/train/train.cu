// A step of training, whose formulas are at the top of network.hpp. Nearly all of its arithmetic is in five
// large matrix products. Once the tensor cores have those, what is left is the traffic between kernels, and
// their launches.
#include <ladder/tensor/layer_product.cuh>
#include <ladder/tiles.hpp>

#include "adamw.cuh"
#include "problem.hpp"

using ladder::blocks_for;

// ---- The loss ----

// Returns one example's *cross-entropy*, and writes its gradient times `scale`. Worked out together, the two
// share the softmax, and no probability is ever stored.
__device__ float cross_entropy(const float* logits, int classes, int label, float scale, bf16* delta) {
  // practice: Return -log(p[label]), where p is the softmax of the logits. For each class i, set delta[i] to
  //   scale * p[i], less `scale` at the label. A logit may be too large for exp(). Each thread works alone.
  // budget fused: requests 700
  float most = logits[0], sum = 0;
  for (int i = 1; i < classes; ++i) most = fmaxf(most, logits[i]);
  for (int i = 0; i < classes; ++i) sum += expf(logits[i] - most);
  for (int i = 0; i < classes; ++i)
    delta[i] = (expf(logits[i] - most) / sum - (i == label ? 1.0f : 0.0f)) * scale;
  return logf(sum) + (most - logits[label]);
  // end practice
}

// A thread takes an example. Each warp also leaves a part of the last bias's gradient.
__global__ void find_losses(LaunchInfo launch, Network network, float* bias_parts) {
  launch.wait();
  const size_t row = blockIdx.x * blockDim.x + threadIdx.x, pitch = network.layers[last_layer].outputs;
  bf16* delta = network.layers[last_layer].delta + row * pitch;
  const bool is_example = row < network.batch;
  if (is_example) {
    network.losses[row] = cross_entropy(network.logits + row * pitch, network.classes, network.labels[row],
                                        1.0f / network.batch, delta);
    for (unsigned i = network.classes; i < pitch; ++i) delta[i] = 0.0f;
  }
  for (unsigned i = 0; i < pitch; i += 4) {
    const float4 sums = sum_across_lanes<1>(is_example ? load_four(delta + i) : float4{});
    if (threadIdx.x % 32 == 0) store_four(bias_parts + row / 32 * pitch + i, sums);
  }
  if (row == 0) ++*network.optimiser.steps;
}

// ---- What every rung does ----

// A `Layers` has the kernels for a layer's three products. The order is that of network.hpp.
template <class Layers>
void train_step(Sequence& sequence, Training& training) {
  const Network& network = training.network;
  Layers layers(sequence, training);
  Gradients gradients;
  for (int i = 0; i < layer_count; ++i) {
    const Dense& layer = network.layers[i];
    const auto in_parts = [&](const char* kind, unsigned parts, unsigned first, unsigned count) {
      const std::string name = std::string("parts of ") + kind + std::to_string(i);
      return Gradient{training.buffers.scratch<float>(name.c_str(), size_t{parts} * count), parts, first,
                      count};
    };
    gradients.of_biases[i] =
        in_parts("b", parts_of_column_sums(network.batch), layer.first_bias, layer.outputs);
    gradients.of_weights[i] =
        in_parts("W", layers.splits_for(layer), layer.first_weight, layer.outputs * layer.inputs);
  }

  for (int i = 0; i < layer_count; ++i) layers.forward(i);
  sequence.launch("loss", {blocks_for(network.batch, layer_tile), layer_tile}, find_losses, network,
                  gradients.of_biases[last_layer].parts);
  for (int i = last_layer; i >= 0; --i) {
    layers.find_gradient(i, gradients.of_weights[i]);
    if (i > 0) layers.backward(i, gradients.of_biases[i - 1]);
  }
  sequence.launch("AdamW", {blocks_for(threads_for_adamw(network), adamw_threads), adamw_threads}, adamw,
                  network.optimiser, gradients);
}

// These are the operands of a layer's three products. Each array is read by rows in one, and by columns in
// another.
//
//   product    result             a                  b                   k
//   forward    batch x outputs    examples_in        weights_by_output   inputs
//   backward   batch x inputs     delta_by_example   weights_by_input    outputs
//   gradient   outputs x inputs   delta_by_output    inputs_of           batch
struct Products {
  Products(Sequence& sequence, Training& training) : sequence(sequence), network(training.network) {}

  auto examples_in(int i) const {
    return rows_of(network.layers[i].in, network.batch, network.layers[i].inputs);
  }
  auto inputs_of(int i) const {
    return columns_of(network.layers[i].in, network.batch, network.layers[i].inputs);
  }
  auto delta_by_example(int i) const {
    return rows_of(network.layers[i].delta, network.batch, network.layers[i].outputs);
  }
  auto delta_by_output(int i) const {
    return columns_of(network.layers[i].delta, network.batch, network.layers[i].outputs);
  }
  auto weights_by_output(int i) const {
    return rows_of(network.weights_of(i), network.layers[i].outputs, network.layers[i].inputs);
  }
  auto weights_by_input(int i) const {
    return columns_of(network.weights_of(i), network.layers[i].outputs, network.layers[i].inputs);
  }

  Sequence& sequence;
  const Network& network;
};

// ---- Rung plain ----

constexpr unsigned plain_threads = 256, plain_tile = 16;

// Loads 16 lines for 16 steps along k. Neighbouring threads take neighbouring elements, whichever way they
// run.
template <bool is_k_major>
__device__ void load_tile(float (&tile)[plain_tile][plain_tile + 1], Operand<bf16, is_k_major> operand,
                          size_t first_line, size_t first_step) {
  const unsigned x = threadIdx.x % plain_tile, y = threadIdx.x / plain_tile;
  const size_t row = (is_k_major ? first_line : first_step) + y,
               column = (is_k_major ? first_step : first_line) + x;
  (is_k_major ? tile[y][x] : tile[x][y]) =
      operand.matrix.has(row, column) ? __bfloat162float(*operand.matrix.at(row, column)) : 0;
}

// This is day 18's product.
template <class A, class B>
__global__ void multiply_tiles(LaunchInfo launch, A a, B b, float* sums, ladder::Tiles tiles) {
  __shared__ float of_a[plain_tile][plain_tile + 1], of_b[plain_tile][plain_tile + 1];
  const unsigned x = threadIdx.x % plain_tile, y = threadIdx.x / plain_tile;
  launch.wait();
  float sum = 0;
  for (unsigned step = 0; step < a.k(); step += plain_tile) {
    load_tile(of_a, a, tiles.top(), step), load_tile(of_b, b, tiles.left(), step);
    __syncthreads();
    for (unsigned i = 0; i < plain_tile; ++i) sum += of_a[y][i] * of_b[x][i];
    __syncthreads();
  }
  const size_t row = tiles.top() + y, column = tiles.left() + x;
  if (row < a.lines() && column < b.lines()) sums[row * b.lines() + column] = sum;
}

__device__ size_t thread_of_grid() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void add_bias(LaunchInfo launch, float* sums, const float* biases, unsigned columns,
                         size_t count) {
  launch.wait();
  if (const size_t i = thread_of_grid(); i < count) sums[i] += biases[i % columns];
}

__global__ void relu(LaunchInfo launch, const float* sums, bf16* hidden, size_t count) {
  launch.wait();
  if (const size_t i = thread_of_grid(); i < count) hidden[i] = fmaxf(sums[i], 0);
}

// The ReLU's slope is 1 where it let a sum through, and otherwise 0.
__global__ void relu_backward(LaunchInfo launch, const float* sums, const bf16* hidden, bf16* delta,
                              size_t count) {
  launch.wait();
  if (const size_t i = thread_of_grid(); i < count) delta[i] = __bfloat162float(hidden[i]) > 0 ? sums[i] : 0;
}

// A thread takes 32 rows of a column.
__global__ void sum_columns(LaunchInfo launch, Matrix<const bf16> delta, float* parts, size_t count) {
  launch.wait();
  const size_t i = thread_of_grid(), top = i / delta.columns * 32;
  if (i >= count) return;
  float sum = 0;
  for (size_t row = top; row < min(top + 32, delta.rows); ++row)
    sum += __bfloat162float(*delta.at(row, i % delta.columns));
  parts[i] = sum;
}

// Each formula has a kernel, and a product's sums go through memory to the next. `Cores` does the products.
template <class Cores>
struct Separate : Products {
  Separate(Sequence& sequence, Training& training)
      : Products(sequence, training),
        sums(training.buffers.scratch<float>("sums", size_t{network.batch} * network.layers[0].outputs)) {}

  unsigned splits_for(const Dense& layer) const { return Cores::splits_for(layer, network.batch); }

  void forward(int i) const {
    const size_t count = size_t{network.batch} * network.layers[i].outputs;
    float* own = i == last_layer ? network.logits : sums;
    Cores::multiply(sequence, "forward", examples_in(i), weights_by_output(i), own, 1);
    for_each(count, add_bias, own, network.biases_of(i), network.layers[i].outputs);
    if (i < last_layer) for_each(count, relu, own, network.hidden[i]);
  }

  void find_gradient(int i, const Gradient& gradient) const {
    Cores::multiply(sequence, "gradients", delta_by_output(i), inputs_of(i), gradient.parts,
                    gradient.part_count);
  }

  void backward(int i, const Gradient& of_bias) const {
    const Dense& before = network.layers[i - 1];
    Cores::multiply(sequence, "deltas", delta_by_example(i), weights_by_input(i), sums, 1);
    for_each(size_t{network.batch} * before.outputs, relu_backward, sums, network.hidden[i - 1],
             before.delta);
    for_each(size_t{of_bias.part_count} * of_bias.count, sum_columns, delta_by_example(i - 1).matrix,
             of_bias.parts);
  }

  template <class Kernel, class... Arguments>
  void for_each(size_t count, Kernel kernel, const Arguments&... arguments) const {
    sequence.launch("bias and ReLU", {blocks_for(count, plain_threads), plain_threads}, kernel, arguments...,
                    count);
  }

  float* sums;
};

struct OrdinaryCores {
  static unsigned splits_for(const Dense&, unsigned) { return 1; }

  template <class A, class B>
  static void multiply(Sequence& sequence, const char* part, A a, B b, float* sums, unsigned /*splits*/) {
    const ladder::Tiles tiles(a.lines(), b.lines(), plain_tile, plain_tile);
    sequence.launch(part, {tiles.count, plain_threads}, multiply_tiles<A, B>, a, b, sums, tiles);
  }
};

// ---- Rung tensor_cores ----

// This epilogue only stores the sums. Each split has a whole matrix of them.
struct StoreSums {
  Matrix<float> sums;

  __device__ float4 operator()(float4 four, float4, Place at) const {
    return store_four(sums.at(at.split * sums.rows + at.row, at.column), four);
  }
};

struct TensorCores {
  // A gradient has few tiles, and its k is the whole batch. Split-K gives every SM a share.
  static unsigned splits_for(const Dense& layer, unsigned batch) {
    return splits_to_fill_device(layer.outputs, layer.inputs, batch);
  }

  template <class A, class B>
  static void multiply(Sequence& sequence, const char* part, A a, B b, float* sums, unsigned splits) {
    multiply_layer(sequence, part, a, b, StoreSums{{sums, a.lines(), b.lines()}}, splits);
  }
};

// ---- Rungs fused and graph ----

// The small formulas are now the products' epilogues, and work on the sums while those are in registers.
// The hidden layers are in bf16, and get a ReLU. The logits are floats, and get none.
template <class Element>
struct WithBias {
  const float* bias;
  Matrix<Element> out;

  __device__ float4 operator()(float4 sums, float4, Place at) const {
    const auto activation = [](float sum) { return std::is_same_v<Element, bf16> ? fmaxf(sum, 0) : sum; };
    return store_four(out.at(at.row, at.column), each_of(activation, sums));
  }
};

struct ReluBackward {
  Matrix<const bf16> operand;  // the hidden layer
  Matrix<bf16> delta;
  float* column_sums;

  __device__ float4 operator()(float4 sums, float4 hidden, Place at) const {
    const auto passed = [](float sum, float activation) { return activation > 0 ? sum : 0; };
    return store_four(delta.at(at.row, at.column), each_of(passed, sums, hidden));
  }
};

struct Fused : Products {
  using Products::Products;

  unsigned splits_for(const Dense& layer) const { return TensorCores::splits_for(layer, network.batch); }

  void forward(int i) const {
    const auto into = [&]<class Element>(Element* out) {
      multiply_layer(
          sequence, "forward", examples_in(i), weights_by_output(i),
          WithBias<Element>{network.biases_of(i), {out, network.batch, network.layers[i].outputs}});
    };
    i == last_layer ? into(network.logits) : into(network.hidden[i]);
  }

  void find_gradient(int i, const Gradient& gradient) const {
    TensorCores::multiply(sequence, "gradients", delta_by_output(i), inputs_of(i), gradient.parts,
                          gradient.part_count);
  }

  void backward(int i, const Gradient& of_bias) const {
    const Dense& before = network.layers[i - 1];
    multiply_layer(
        sequence, "deltas", delta_by_example(i), weights_by_input(i),
        ReluBackward{examples_in(i).matrix, {before.delta, network.batch, before.outputs}, of_bias.parts});
  }
};

template <class Layers>
void launch_step(Training& training, unsigned /*block*/) {
  run_in_sequence(training.buffers, [&](Sequence& sequence) { train_step<Layers>(sequence, training); });
}

int main(int argc, char** argv) {
  ladder::Exercise<Training> exercise(argc, argv);
  constexpr ladder::Blocks of_products = ladder::blocks_of(layer_hopper_threads);
  exercise.rung("plain", ladder::blocks_of(plain_threads), launch_step<Separate<OrdinaryCores>>);
  exercise.rung("tensor_cores", of_products, launch_step<Separate<TensorCores>>);
  exercise.rung("fused", of_products, launch_step<Fused>);
  exercise.rung("graph", of_products, [](Training& training, unsigned) {
    training.graph.replay(training.buffers,
                          [&](Sequence& sequence) { train_step<Fused>(sequence, training); });
  });
  return exercise.run();
}
