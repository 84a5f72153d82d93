#include "weights.hpp"

#include <algorithm>
#include <ladder/problems/tensors.hpp>
#include <ladder/safetensors_file.hpp>

using namespace ladder;

namespace {

// One of the published tensors, and its place among our weights.
struct Slot {
  std::string name;
  const float* first;
  Size shape;
  float mean, deviation;       // Noise of this size keeps the activations near 1.
  bool is_transposed = false;  // The published layers have a row for each input.
};

// Gives the weights their memory, and has `fill` write each slot.
HostWeights filled(const ModelShape& shape, const std::function<void(const Slot&, float*)>& fill) {
  HostWeights weights{shape, std::vector<float>(shape.matrix_elements()),
                      std::vector<float>(shape.vector_elements())};
  const Model<float> model = weights.model();
  const size_t width = shape.width();
  const auto take = [&](const Slot& slot) { fill(slot, const_cast<float*>(slot.first)); };
  const auto take_norm = [&](const std::string& name, Norm norm) {
    take({name + ".weight", norm.gain, {width}, 1, 0.1f});
    take({name + ".bias", norm.bias, {width}, 0, 0.1f});
  };
  const auto take_linear = [&](const std::string& name, const Linear<float>& linear) {
    const float deviation = 1 / std::sqrt(static_cast<float>(linear.inputs));
    take({name + ".weight", linear.weights, {linear.inputs, linear.outputs}, 0, deviation, true});
    take({name + ".bias", linear.bias, {linear.outputs}, 0, 0.1f});
  };
  take({"wte.weight", model.embedding().weights, {shape.vocabulary, width}, 0, 0.1f});
  take({"wpe.weight", model.row_of_position(0), {shape.context, width}, 0, 0.1f});
  for (unsigned index = 0; index < shape.layers; ++index) {
    const Layer<float> layer = model.layer(index);
    const std::string prefix = "h." + std::to_string(index);
    take_norm(prefix + ".ln_1", layer.before_attention);
    take_linear(prefix + ".attn.c_attn", layer.qkv);
    take_linear(prefix + ".attn.c_proj", layer.projection);
    take_norm(prefix + ".ln_2", layer.before_mlp);
    take_linear(prefix + ".mlp.c_fc", layer.up);
    take_linear(prefix + ".mlp.c_proj", layer.down);
  }
  take_norm("ln_f", model.final_norm());
  return weights;
}

// A cache line of each row is read at a time.
void transpose(const std::vector<float>& in, size_t rows, size_t columns, float* out) {
  constexpr size_t line = 16;
  const auto move_strips = [&](size_t begin, size_t end) {
    for (size_t left = begin * line; left < end * line; left += line) {
      for (size_t row = 0; row < rows; ++row) {
        for (size_t column = left; column < left + line; ++column)
          out[column * rows + row] = in[row * columns + column];
      }
    }
  };
  in_parallel(columns / line, move_strips, line * rows);
}

}  // namespace

HostWeights random_weights(const ModelShape& shape, uint64_t seed) {
  uint64_t stream = 1;  // Stream 0 is the tokens'.
  HostWeights weights = filled(shape, [&](const Slot& slot, float* out) {
    const Values noise(Random(seed, stream++), slot.mean, slot.deviation);
    in_parallel(slot.shape.count(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) out[i] = __half2float(__float2half(noise[i]));
    });
  });

  // One column of the first head's queries and keys is a constant, which adds 128 to all its scores. That
  // changes no softmax, but exp() overflows unless the maximum is taken off.
  const Linear<float> qkv = weights.model().layer(0).qkv;
  for (const auto& [output, constant] : {std::pair{0u, 128.0f}, {shape.width(), 8.0f}}) {
    std::fill_n(const_cast<float*>(qkv.weights) + size_t{output} * qkv.inputs, qkv.inputs, 0.0f);
    const_cast<float*>(qkv.bias)[output] = constant;
  }
  return weights;
}

HostWeights published_weights(const ModelShape& shape, const std::vector<std::string>& files) {
  std::map<std::string, StoredTensor> stored;
  for (const std::string& file : files) stored.merge(list_safetensors(file));
  return filled(shape, [&](const Slot& slot, float* out) {
    const auto found =
        stored.contains(slot.name) ? stored.find(slot.name) : stored.find("transformer." + slot.name);
    if (found == stored.end())
      throw UsageError(files.front() + ": it has no " + slot.name +
                       ", so it is not the GPT-2 of its config.json");
    const StoredTensor& tensor = found->second;
    if (tensor.shape != slot.shape) {
      throw UsageError(tensor.path + ": its " + slot.name + " is " + tuple_of(tensor.shape) +
                       ", and config.json calls for " + tuple_of(slot.shape));
    }
    const std::vector<float> values = read_tensor(tensor);
    constexpr float largest_fp16 = 65504;
    if (!std::ranges::all_of(values, [](float value) { return std::abs(value) <= largest_fp16; }))
      throw UsageError(tensor.path + ": its " + slot.name + " has a NaN, or a value too large for fp16");
    if (slot.is_transposed) return transpose(values, slot.shape.rows(), slot.shape.columns(), out);
    std::ranges::copy(values, out);
  });
}
