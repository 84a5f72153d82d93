// GPT-2 in plain C++, for one sequence. Read this first: every rung computes the same.
#pragma once

#include <span>
#include <vector>

#include "model.hpp"

class Reference {
 public:
  explicit Reference(const Model<float>& model) : model_(model), qkv_(model.layers) {}

  // Takes the sequence's next tokens, and works out the logits for the one that follows them.
  void extend(std::span<const int> tokens);

  size_t length() const { return length_; }
  const std::vector<float>& logits() const { return logits_; }

  // Returns a token's keys, or its values, for all the heads side by side.
  std::span<const float> cached(unsigned layer, unsigned kind, size_t position) const {
    return {&qkv_[layer][(3 * position + 1 + kind) * model_.width()], model_.width()};
  }

 private:
  using Rows = std::vector<float>;  // a row for each token

  Rows attend(const Rows& qkv) const;

  Model<float> model_;
  std::vector<Rows> qkv_;  // for each layer
  std::vector<float> logits_;
  size_t length_ = 0;
};
