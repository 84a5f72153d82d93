// c = a b once more, with 16 bits to an element. The sums are floats until they are stored.
#pragma once

#include <cuda_fp16.h>

#include <ladder/problems/product_reference.hpp>
#include <ladder/tensor/matrix.cuh>
#include <optional>

using namespace ladder::tensor;

template <class Half>
struct Product {
  Matrix<const Half> a, b;
  Matrix<bf16> c;
};

// Rows that are padded to a multiple of this many elements start on a cache line.
constexpr size_t line_elements = 128 / sizeof(bf16);
__host__ __device__ constexpr size_t padded(size_t columns) {
  return (columns + line_elements - 1) / line_elements * line_elements;
}

// The rungs may work in these arrays, which hold rubbish at first.
struct Workspace {
  bf16 *a, *b, *c;       // There is room for a padded copy of each matrix whose rows are not whole chunks.
  float4* partial_sums;  // There is room for the largest tile on every SM.
};

// The kernel that the last rung chose.
struct Choice {
  unsigned height, width, blocks, split_tiles, splits;
};

class TensorMatmul : public ladder::Problem {
  ladder::ProductReference reference_;

 public:
  Product<bf16> product;
  Product<__half> in_fp16;  // the same values, and the same c
  Workspace scratch;
  std::optional<Choice> choice;  // The last rung leaves it here, to be printed.

  bool suits_fast_copies() const { return product.a.has_chunks() && product.b.has_chunks(); }

  static ladder::Description describe();
  explicit TensorMatmul(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  std::string remarks() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;

 private:
  template <class Half>
  Product<Half> upload(const char* name_of_a, const char* name_of_b, bf16* c);

  bool is_random_;
  bool
      library_takes_fp16_;  // Before sm_80, cuBLAS has tensor cores only for fp16, and then c is in fp16 too.
};

// It is in any_shape.cu.
void any_shape(TensorMatmul& problem);
