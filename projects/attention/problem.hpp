// Attention: out = softmax(q k^T / sqrt(width)) v. Each *query*, a row of q, is scored against each *key*, a
// row of k. Its output is the mean of the *values*, the rows of v, weighted by the softmax of those scores.
#pragma once

#include <cmath>
#include <ladder/problems/tensors.hpp>
#include <ladder/tensor/matrix.cuh>

using namespace ladder::tensor;

// A *head* is one such problem. The heads of all the batch's sequences are independent, and lie one after
// another.
struct Heads {
  unsigned count, queries, keys, width;  // The width, a row's length, is 64 or 128.
  bool is_causal;                        // A query then sees no key that is later than itself.
  float scale;                           // 1 / sqrt(width)
  const bf16 *q, *k, *v;
  bf16* out;

  // A query sees this many keys, from the first on.
  __host__ __device__ unsigned keys_seen_by(unsigned query) const {
    return is_causal && query < keys ? query + 1 : keys;
  }

  __device__ Matrix<const bf16> q_of(size_t head) const {
    return {q + head * queries * width, queries, width};
  }
  __device__ Matrix<const bf16> k_of(size_t head) const { return {k + head * keys * width, keys, width}; }
  __device__ Matrix<const bf16> v_of(size_t head) const { return {v + head * keys * width, keys, width}; }
  __device__ Matrix<bf16> out_of(size_t head) const { return {out + head * queries * width, queries, width}; }
};

class Attention : public ladder::Problem {
 public:
  Heads heads{};

  static ladder::Description describe();
  explicit Attention(const ladder::Case& chosen);

  ladder::Facts input() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  void write_output(const std::string& path) const override;

 private:
  ladder::Size shape_;  // batch x heads x length x width
  std::string mode_;
  ladder::RowReference reference_;
};
