// Every kernel of tensor_matmul's last rung, whether or not the rule would choose it here. The values are
// small integers, so every sum is exact.
#include <projects/tensor_matmul/any_shape.cuh>
#include <random>
#include <support/catch.hpp>
#include <support/device_array.hpp>

namespace {

struct Relu {
  __device__ float operator()(float value) const { return fmaxf(value, 0); }
};

struct Filled {
  Filled(size_t rows, size_t columns, std::mt19937& random)
      : rows(rows), columns(columns), values(small_integers(rows * columns, random)), on_device(values) {}

  float at(size_t row, size_t column, bool is_transposed = false) const {
    return __bfloat162float(is_transposed ? values[column * columns + row] : values[row * columns + column]);
  }
  Matrix<const bf16> matrix() const { return {on_device.data(), rows, columns}; }

  static std::vector<bf16> small_integers(size_t count, std::mt19937& random) {
    std::vector<bf16> drawn(count);
    for (bf16& value : drawn) value = __float2bfloat16(static_cast<float>(random() % 5) - 2);
    return drawn;
  }

  size_t rows, columns;
  std::vector<bf16> values;
  DeviceArray<bf16> on_device;
};

template <unsigned height, unsigned width, unsigned blocks, bool transposed_a, bool transposed_b,
          bool is_layer>
void check_kernel() {
  std::mt19937 random(height + width + blocks);
  for (unsigned trial = 0; trial < 4; ++trial) {
    // With room for two clusters, three tiles are a whole round and then one that may be split.
    constexpr unsigned room = 2;
    const size_t unit = trial < 2 ? 8 : 1, splits = trial % 2 == 0 ? 1 : 2;
    const auto extent = [&](size_t whole, size_t most) {
      return whole + unit * (1 + random() % (most / unit));
    };
    const size_t m = extent(0, size_t{blocks} * height), n = extent(size_t{2} * width, width),
                 k = extent(128, height == small_tile ? 1024 : 128);
    CAPTURE(height, width, blocks, m, n, k, splits);

    const Filled a(transposed_a ? k : m, transposed_a ? m : k, random),
        b(transposed_b ? n : k, transposed_b ? k : n, random);
    const Filled bias(1, n, random), residual(m, n, random);
    const DeviceArray<bf16> c(m * n), padded_a(a.rows * padded(a.columns)),
        padded_b(b.rows * padded(b.columns));
    const DeviceArray<float4> partial_sums(splits * blocks * height * width / 4);
    const Product<bf16> product =
        with_padded_operands({a.matrix(), b.matrix(), {c.data(), m, n}}, {padded_a.data(), padded_b.data()});
    const Params params(product, !transposed_a);
    const SplitK schedule({m, n, blocks * height, width}, params.k_tiles, room, splits);
    REQUIRE(schedule.split_tiles == (splits > 1 ? 1 : 0));
    const auto launch = [&](auto finish) {
      if constexpr (height == small_tile) {
        launch_small_tiles<transposed_a, transposed_b>(product, finish, true);
      } else {
        launch_jobs<Stage<width, height, transposed_a, transposed_b>, blocks>(
            params, schedule, partial_sums.data(), finish, true);
      }
    };
    if constexpr (is_layer) {
      launch(LayerFinisher<Relu>{bias.on_device.data(), residual.matrix()});
    } else {
      launch(Unchanged{});
    }

    const std::vector<bf16> got = c.read();
    size_t wrong = 0;
    for (size_t place = 0; place < m * n; ++place) {
      const size_t row = place / n, column = place % n;
      float sum = 0;
      for (size_t i = 0; i < k; ++i) sum += a.at(row, i, transposed_a) * b.at(i, column, transposed_b);
      if (is_layer) sum = std::max(sum + bias.at(0, column), 0.0f) + residual.at(row, column);
      wrong += __bfloat162float(got[place]) != __bfloat162float(__float2bfloat16(sum));
    }
    CHECK(wrong == 0);
  }
}

}  // namespace

TEST_CASE("each tile of tensor_matmul, with transposes, splits, odd rows and a layer's epilogue") {
  if (!loaded_instructions().sm_90a) return;
  check_kernel<small_tile, small_tile, 1, false, false, false>();
  check_kernel<small_tile, small_tile, 1, true, true, true>();
  check_kernel<64, 64, 1, true, true, true>();
  check_kernel<64, 128, 1, true, false, false>();
  check_kernel<128, 64, 1, false, true, true>();
  check_kernel<128, 128, 1, false, false, true>();
  check_kernel<128, 192, 1, true, true, false>();
  check_kernel<128, 256, 1, true, false, false>();
  check_kernel<64, 128, 2, false, true, true>();
  check_kernel<128, 256, 2, false, false, false>();
}
