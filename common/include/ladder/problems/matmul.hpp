// Days 3, 6 and 18, and sgemm: c = a b, in floats.
#pragma once

#include <ladder/baselines/cublas.hpp>
#include <ladder/problems/product_reference.hpp>

namespace ladder {

// All three are row-major: a is m x k, b is k x n, and c is m x n.
struct Matrices {
  const float *a, *b;
  float* c;
  size_t m, n, k;
};

class Matmul : public Problem {
  ProductReference reference_;

 public:
  Matrices matrices;

  static Description describe();

  explicit Matmul(const Case& chosen) : reference_(chosen) {
    const size_t m = reference_.m, n = reference_.n, k = reference_.k;
    const float *a = reference_.a.upload(buffers, "a", m * k), *b = reference_.b.upload(buffers, "b", k * n);
    matrices = {a, b, output<float>("c", m * n), m, n, k};
  }

  // A plain triple loop would take minutes at the standard size, so the reference has a file of its own.
  Mistake find_mistake(Kind) const override {
    return reference_.find_mistake(matrices.c, reference_.a.tolerance(matrices.k));
  }

  Work work() const override { return reference_.work(sizeof(float)); }
  Facts input() const override { return reference_.extents(); }
  std::string remarks() const override { return small_matrix_text("c", matrices.c, matrices.m, matrices.n); }
  std::vector<Baseline> baselines() override {
    return {cublas_matmul(matrices.a, matrices.b, matrices.c, matrices.m, matrices.n, matrices.k)};
  }
};

Case cube(size_t extent);

// A block works on a whole tile however thin the product is, and the simulator stops a block that takes long.
// Returns the case, but in the simulator throws UsageError if its k exceeds `most_k`.
const Case& limited_on_cpu(const Case& chosen, size_t most_k);

// Sweeps square products from 256 to 8192, for rungs that each have a block size of their own.
Sweep sweep_of_cubes();

}  // namespace ladder
