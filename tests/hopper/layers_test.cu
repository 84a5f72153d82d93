// The capstones choose their kernels by the GPU, so here their lessons run only Hopper's. This runs those for
// sm_80 too.
#include <projects/gpt2/prefill_attention.cuh>
#include <random>
#include <support/catch.hpp>
#include <support/device_array.hpp>

namespace {

// The values are quarters, so that every sum of a product is exact.
template <class Half>
std::vector<Half> quarters(size_t count, std::mt19937& random) {
  return tabulate<Half>(static_cast<int>(count),
                        [&](int) { return static_cast<float>(random() % 9) / 4 - 1; });
}

template <class Half>
struct WithEverything {
  const float* bias;
  Matrix<const Half> operand;
  float *column_sums, *out;

  __device__ float4 operator()(float4 sums, float4 of_operand, Place at) const {
    return store_four(out + (at.split * operand.rows + at.row) * operand.columns + at.column,
                      sums + of_operand);
  }
};

template <class Half, bool a_is_k_major, bool b_is_k_major>
void check_product(bool is_on_hopper) {
  std::mt19937 random(2 * a_is_k_major + b_is_k_major);
  const size_t m = 8 * (17 + random() % 30), n = 8 * (17 + random() % 30), k = 8 * (1 + random() % 20);
  CAPTURE(is_on_hopper, m, n, k);
  const auto a = quarters<Half>(m * k, random), b = quarters<Half>(n * k, random),
             operand = quarters<Half>(m * n, random);
  const auto bias = quarters<float>(n, random);
  const DeviceArray on_a(a), on_b(b), on_operand(operand);
  const DeviceArray<float> on_bias(bias), out(m * n), parts(parts_of_column_sums(m) * n);
  const Operand<Half, a_is_k_major> left{{on_a.data(), a_is_k_major ? m : k, a_is_k_major ? k : m}};
  const Operand<Half, b_is_k_major> right{{on_b.data(), b_is_k_major ? n : k, b_is_k_major ? k : n}};
  const WithEverything<Half> epilogue{on_bias.data(), {on_operand.data(), m, n}, parts.data(), out.data()};
  ladder::Buffers buffers;
  Sequence sequence(buffers);
  is_on_hopper ? multiply_on_hopper(sequence, "", left, right, epilogue, 1)
               : multiply_with_mma(sequence, "", left, right, epilogue, 1);

  const std::vector<float> of_a(a.begin(), a.end()), of_b(b.begin(), b.end());
  std::vector<float> expected(operand.begin(), operand.end()), column_sums(n);
  for (size_t place = 0; place < m * n; ++place) {
    const size_t row = place / n, column = place % n;
    for (size_t i = 0; i < k; ++i)
      expected[place] += of_a[a_is_k_major ? row * k + i : i * m + row] *
                         of_b[b_is_k_major ? column * k + i : i * n + column];
    column_sums[column] += expected[place] += bias[column];
  }
  CHECK((out.read() == expected));
  for (size_t i = 0; const float part : parts.read()) column_sums[i++ % n] -= part;
  CHECK(column_sums == std::vector<float>(n));
}

}  // namespace

TEST_CASE("a layer's product, in each layout and with every part of an epilogue") {
  for (const bool is_on_hopper : {false, true}) {
    if (!(is_on_hopper ? loaded_instructions().sm_90a : loaded_instructions().sm_80)) continue;
    check_product<fp16, true, true>(is_on_hopper);
    check_product<bf16, true, false>(is_on_hopper);
    check_product<bf16, false, false>(is_on_hopper);
  }
}

TEST_CASE("gpt2's attention is the same with mma as with wgmma") {
  if (!loaded_instructions().sm_90a) return;
  constexpr unsigned batch = 2, length = 141, heads = 2, count = batch * length * heads * head_width;
  std::mt19937 random(1);
  const DeviceArray q(quarters<fp16>(count, random)), k(quarters<fp16>(count, random)),
      v(quarters<fp16>(count, random));
  const auto attend = [&](bool uses_wgmma) {
    const DeviceArray<fp16> out(count);
    ladder::Buffers buffers;
    Sequence sequence(buffers);
    attend_to_prompts(sequence, {batch, length, heads, q.data(), k.data(), v.data(), out.data()}, uses_wgmma);
    return out.read();
  };
  const std::vector<fp16> with_mma = attend(false), with_wgmma = attend(true);
  CHECK(
      std::ranges::equal(with_mma, with_wgmma, [](float a, float b) { return std::abs(a - b) <= 0x1p-10; }));
  CHECK(__half2float(with_mma[0]) == __half2float(v.read()[0]));  // The first token sees only itself.
}
