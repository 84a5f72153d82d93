// A model's weights on the host: the published ones, or seeded noise in their shape.
#pragma once

#include <string>
#include <vector>

#include "model.hpp"

struct HostWeights {
  ModelShape shape{};
  std::vector<float> matrices, vectors;

  Model<float> model() const { return {shape, matrices.data(), vectors.data()}; }
};

// Every matrix element is a value that fp16 holds exactly, so that all the rungs have the same model.
HostWeights random_weights(const ModelShape& shape, uint64_t seed);

// `files` are in the safetensors format, and together have the tensors that Hugging Face's GPT-2 has.
HostWeights published_weights(const ModelShape& shape, const std::vector<std::string>& files);
