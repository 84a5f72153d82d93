#include "problem.hpp"

#include <bit>
#include <cmath>
#include <ladder/baselines/ceilings.hpp>
#include <ladder/baselines/cublas.hpp>
#include <ladder/problems/matmul.hpp>

using namespace ladder;

namespace {

// An element of c as the checks read it. CUDA's own type converts to so many that none is the double.
struct Stored {
  uint16_t bits;
  operator double() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

struct StoredInFp16 {
  __half value;
  operator double() const { return __half2float(value); }
};

size_t elements_to_pad(size_t rows, size_t columns) { return columns % 8 == 0 ? 0 : rows * padded(columns); }

size_t most_partial_sums() { return size_t{128} * 256 * device_attribute(cudaDevAttrMultiProcessorCount); }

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
  description.shapes = {{{256, 256, 256},
                         {512, 512, 512},
                         {1000, 1000, 1000},
                         {1024, 1024, 1024},
                         {1536, 1536, 1536},
                         {2500, 2500, 2500},
                         {3072, 3072, 3072},
                         {4093, 4093, 4093},
                         {5000, 5000, 5000},
                         {16, 4096, 4096},
                         {128, 11008, 4096},
                         {1024, 768, 768},
                         {1024, 3072, 768},
                         {1024, 768, 3072},
                         {8192, 8192, 128},
                         {256, 256, 32768},
                         {1024, 50257, 768}},
                        64,
                        8192};
  description.footprint_of = [of_floats = description.footprint_of](const Case& c) {
    Footprint footprint = of_floats(c);
    const auto padding = [&](int rows, int columns) {
      return static_cast<double>(c.size.extents[rows]) *
             static_cast<double>(elements_to_pad(1, c.size.extents[columns]));
    };
    footprint.device_bytes += sizeof(bf16) * (padding(0, 2) + padding(2, 1) + padding(0, 1)) +
                              sizeof(float) * static_cast<double>(most_partial_sums());
    return footprint;
  };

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
      is_random_(chosen.text("--values") == "random"),
      library_takes_fp16_(device_attribute(cudaDevAttrComputeCapabilityMajor) < 8) {
  const size_t m = reference_.m, n = reference_.n, k = reference_.k;
  bf16* c = buffers.output<bf16>("c", m * n);
  product = upload<bf16>("a", "b", c);
  in_fp16 = upload<__half>("a in fp16", "b in fp16", c);
  scratch = {workspace<bf16>("padded a", elements_to_pad(m, k)),
             workspace<bf16>("padded b", elements_to_pad(k, n)),
             workspace<bf16>("padded c", elements_to_pad(m, n)),
             reinterpret_cast<float4*>(workspace<float>("partial sums", most_partial_sums()))};
}

template <class Half>
Product<Half> TensorMatmul::upload(const char* name_of_a, const char* name_of_b, bf16* c) {
  const size_t m = reference_.m, n = reference_.n, k = reference_.k;
  return {{buffers.input<Half>(name_of_a, m * k, reference_.a), m, k},
          {buffers.input<Half>(name_of_b, k * n, reference_.b), k, n},
          {c, m, n}};
}

Work TensorMatmul::work() const { return reference_.work(sizeof(bf16)); }

Facts TensorMatmul::input() const { return reference_.extents(); }

Facts TensorMatmul::answer() const {
  return {{"sum", sum_of<double>(stored(product.c), reference_.m * reference_.n)}};
}

std::string TensorMatmul::remarks() const {
  std::string text = small_matrix_text("c", stored(product.c), reference_.m, reference_.n);
  if (!suits_fast_copies())
    text += "  N or K is no multiple of 8, so the rungs after wmma first pad the rows.\n";
  if (!choice) return text;
  text += "  any_shape chose tiles of " + Size{choice->height, choice->width}.text() +
          (choice->blocks > 1 ? " in pairs" : "");
  if (choice->split_tiles == 0) return text + ".\n";
  return text + ", and split " + std::to_string(choice->split_tiles * choice->blocks) + " of them in " +
         std::to_string(choice->splits) + ".\n";
}

// A tensor core adds 16 products to a sum at once, and cuts the last bits off where an FMA would round.
// Random signed terms keep the sum to about the root of their number. Storing it then keeps 8 bits.
Mistake TensorMatmul::find_mistake(Kind kind) const {
  const auto terms = static_cast<double>(reference_.k);
  const double lost = 0x1p-22 * (terms / 16 + 1), in_storing = 0x1p-8;
  const Tolerance tolerance =
      is_random_ ? Tolerance{lost * std::sqrt(terms), in_storing} : Tolerance{0, lost + in_storing};
  if (kind == Kind::library && library_takes_fp16_)
    return reference_.find_mistake(reinterpret_cast<const StoredInFp16*>(product.c.elements), tolerance);
  return reference_.find_mistake(stored(product.c), tolerance);
}

std::vector<Baseline> TensorMatmul::baselines() {
  if (library_takes_fp16_ && !is_random_)
    return {Baseline::missing("cublas", Kind::library, "these sums may be too large for fp16"),
            tensor_ceiling()};
  const auto with = [&](auto library) {
    const auto call = [&](NumberFormat format, const auto& own) {
      return library(format, own.a.elements, own.b.elements, own.c.elements, reference_.m, reference_.n,
                     reference_.k);
    };
    return library_takes_fp16_ ? call(NumberFormat::fp16, in_fp16) : call(NumberFormat::bf16, product);
  };
  return {with(cublas_matmul_16_bits), with(cublaslt_matmul), tensor_ceiling()};
}
