#include "problem.hpp"

#include <bit>
#include <climits>
#include <cmath>
#include <ladder/baselines/cublas.hpp>
#include <ladder/problems/matmul.hpp>

using namespace ladder;

namespace {

// An element of c as the checks read it. CUDA's own type converts to so many that none is the double.
struct Stored {
  uint16_t bits;
  operator double() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

const Stored* stored(const Matrix<bf16>& c) { return reinterpret_cast<const Stored*>(c.elements); }

}  // namespace

Description TensorMatmul::describe() {
  Description description = Matmul::describe();
  description.name = "tensor_matmul";
  description.title = "Matrix product in bf16";
  description.standard = {cube(4096), cube(8192)};
  description.most_on_cpu = two_to_the(24);
  description.options = {
      Option::choice("--values", "Random from -1 to 1; or 1, 2, 3 and so on", {"random", "counting"})};
  description.explained = {128, 128, 128};
  description.sweep = sweep_of_cubes();
  description.has_ceiling = false;  // it has its own

  description.awkward = {
      {{2, 8, 8}, {{"--values", "counting"}}},
      {{1, 1, 1}},
      {{35, 79, 19}},
      {{17, 24, 33}},   // only a's rows are not whole chunks
      {{17, 33, 24}},   // only b's and c's
      {{129, 136, 8}},  // whole tiles beside cut ones
      {{3, 8, 328}},    // more k-tiles than stages, and the last cut short
  };
  if (on_gpu) {
    description.awkward.push_back({{385, 520, 72}});  // half a cluster hangs over the edge
    description.awkward.push_back(
        {{4500, 2312, 584}});  // several tiles for a block, each only partly sent late
    description.awkward.push_back({{64, 64, 65536}});  // where the roundings add up
  }
  return description;
}

TensorMatmul::TensorMatmul(const Case& chosen)
    : reference_(limited_on_cpu(chosen, two_to_the(12)), MatrixValues::Precision::halves),
      is_random_(chosen.text("--values") == "random") {
  bf16* c = buffers.output<bf16>("c", reference_.m * reference_.n);
  product = upload<bf16>("a", "b", c);
  in_fp16 = upload<__half>("a in fp16", "b in fp16", c);
}

template <class Half>
Product<Half> TensorMatmul::upload(const char* name_of_a, const char* name_of_b, bf16* c) {
  const size_t m = reference_.m, n = reference_.n, k = reference_.k;
  return {{buffers.input<Half>(name_of_a, m * k, reference_.a), m, k},
          {buffers.input<Half>(name_of_b, k * n, reference_.b), k, n},
          {c, m, n}};
}

// The TMA's coordinates are ints, and a tile may hang over the edge.
bool TensorMatmul::suits_fast_copies() const {
  return product.a.has_chunks() && product.b.has_chunks() &&
         std::max({reference_.m, reference_.n, reference_.k}) < INT_MAX - 256;
}

Work TensorMatmul::work() const { return reference_.work(sizeof(bf16)); }

Facts TensorMatmul::input() const { return reference_.extents(); }

Facts TensorMatmul::answer() const {
  return {{"sum", sum_of<double>(stored(product.c), reference_.m * reference_.n)}};
}

std::string TensorMatmul::remarks() const {
  std::string c = small_matrix_text("c", stored(product.c), reference_.m, reference_.n);
  if (suits_fast_copies()) return c;
  return c + "  The rungs after wmma fall back to it unless N and K are multiples of 8.\n";
}

// A tensor core adds 16 products to a sum at once, and cuts the last bits off where an FMA would round.
// Random signed terms keep the sum to about the root of their number. Storing it then keeps 8 bits.
Mistake TensorMatmul::find_mistake(Kind) const {
  const auto terms = static_cast<double>(reference_.k);
  const double lost = 0x1p-22 * (terms / 16 + 1), in_storing = 0x1p-8;
  return reference_.find_mistake(stored(product.c), is_random_
                                                        ? Tolerance{lost * std::sqrt(terms), in_storing}
                                                        : Tolerance{0, lost + in_storing});
}

std::vector<Baseline> TensorMatmul::baselines() {
  return {cublas_matmul_bf16(product.a.elements, product.b.elements, product.c.elements, reference_.m,
                             reference_.n, reference_.k),
          tensor_ceiling()};
}
