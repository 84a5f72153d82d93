// The rungs `im2col` and `implicit_gemm`. Lay each window out as a row, and a convolution is a matrix
// product, or *GEMM*: (pixels x window) times (window x filters). The kernel is tensor_matmul's `pipelined`.
#pragma once

#include <ladder/tensor/mma.cuh>
#include <ladder/tiles.hpp>

#include "problem.hpp"

// ---- Whole chunks ----

// Copies a matrix into rows of another length. It cuts them short, or fills them up with zeros.
__global__ void copy_rows(Matrix<const bf16> from, Matrix<bf16> to) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x, row = index / to.columns,
               column = index % to.columns;
  if (row < to.rows) to.elements[index] = column < from.columns ? *from.at(row, column) : bf16(0.0f);
}

// The fast rungs move *chunks* of 16 bytes, so they need channels and filters in multiples of 8. Other layers
// are padded first, as a library does with a photo's three channels. That is part of the rung's time.
template <class Launch>
void with_whole_chunks(Convolution& convolution, Launch launch) {
  const Layer& given = convolution.layer;
  const auto copy = [](Matrix<const bf16> from, Matrix<bf16> to) {
    copy_rows<<<ladder::blocks_for(to.rows * to.columns, 256), 256>>>(from, to);
  };
  const auto padded = [&](const char* name, size_t rows, size_t columns) {
    columns = (columns + 7) / 8 * 8;
    return Matrix<bf16>{convolution.buffers.scratch<bf16>(name, rows * columns), rows, columns};
  };

  Layer layer = given;
  if (!given.in.has_chunks()) {
    const size_t taps = given.side * given.side;
    const Matrix<bf16> in = padded("padded input", given.in.rows, given.in.columns);
    const Matrix<bf16> weights = padded("padded weights", given.weights.rows * taps, given.in.columns);
    copy(given.in, in);
    copy({given.weights.elements, weights.rows, given.in.columns}, weights);
    layer.in = {in.elements, in.rows, in.columns};
    layer.weights = {weights.elements, given.weights.rows, taps * weights.columns};
  }
  if (!given.out.has_chunks()) layer.out = padded("padded output", given.out.rows, given.out.columns);
  launch(layer);
  if (!given.out.has_chunks()) copy({layer.out.elements, layer.out.rows, layer.out.columns}, given.out);
}

// ---- The product ----

// A block has 128 pixels by 128 filters, and each of its four warps a quarter of that.
constexpr int gemm_threads = 128, gemm_tile = 128, gemm_stages = 3;

struct GemmStage {
  SwizzledTile<gemm_tile> windows, filters;
};

// `Windows` says where the left operand comes from. It is all that differs between the two rungs.
template <class Windows>
__global__ void __launch_bounds__(gemm_threads) multiply_windows(Layer layer, ladder::Tiles tiles) {
  auto& stages = shared_memory_as<GemmStage[gemm_stages]>();
  const size_t top = tiles.top(), left = tiles.left();
  const unsigned k_tiles = (layer.weights.columns + swizzle_width - 1) / swizzle_width;
  const Windows windows(layer, top);
  const auto start_stage = [&](unsigned k_tile) {
    if (k_tile < k_tiles) {
      GemmStage& stage = stages[k_tile % gemm_stages];
      windows.start_fetching(stage.windows, layer, k_tile * swizzle_width);
      start_copies<gemm_threads>(stage.filters, layer.weights, left, k_tile * swizzle_width);
    }
    __pipeline_commit();  // An empty group keeps the count of groups right.
  };

  for (unsigned k_tile = 0; k_tile < gemm_stages - 1; ++k_tile) start_stage(k_tile);
  const unsigned own_top = threadIdx.x / 64 * 64, own_left = threadIdx.x / 32 % 2 * 64;
  Accumulators<64> sums[4];
  for (unsigned k_tile = 0; k_tile < k_tiles; ++k_tile) {
    __pipeline_wait_prior(gemm_stages - 2);
    __syncthreads();  // This stage has arrived, and no thread still reads the one before.
    start_stage(k_tile + gemm_stages - 1);
    GemmStage& stage = stages[k_tile % gemm_stages];
    multiply_rows(sums, stage.windows, own_top, stage.filters, own_left);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) sums[i].store(layer.out, top + own_top + 16 * i, left + own_left);
}

template <class Windows>
void launch_product(const Layer& layer) {
  const ladder::Tiles tiles(layer.out.rows, layer.out.columns, gemm_tile, gemm_tile);
  const size_t bytes = ladder::ask_for_shared(multiply_windows<Windows>, gemm_stages * sizeof(GemmStage));
  multiply_windows<Windows><<<tiles.count, gemm_threads, bytes>>>(layer, tiles);
}

// A column of the matrix of windows stands for one channel under one tap.
struct Column {
  __device__ Column(const Layer& layer, unsigned column)
      : dy(column / layer.channels() / layer.side),
        dx(column / layer.channels() % layer.side),
        channel(column % layer.channels()) {}

  // Returns where the input has this column of a window, or null if it is zero.
  __device__ const bf16* in(const Layer& layer, Window window) const {
    const int pixel = layer.pixel_under(window, dy, dx);
    return pixel >= 0 && dy < layer.side ? layer.in.at(pixel, channel) : nullptr;
  }

  int dy, dx, channel;
};

// ---- Rung im2col ----

// *im2col*, "image to columns", stores the matrix of windows. With 3 x 3 filters it is nine times the input.
__global__ void store_windows(Layer layer, Matrix<bf16> windows) {
  const size_t first = 8 * (size_t{blockIdx.x} * blockDim.x + threadIdx.x), pixel = first / windows.columns;
  if (pixel >= windows.rows) return;
  const bf16* source = Column(layer, first % windows.columns).in(layer, layer.window_of(pixel));
  *reinterpret_cast<uint4*>(windows.elements + first) =
      source ? *reinterpret_cast<const uint4*>(source) : uint4{};
}

// The layer's input has been replaced by that matrix.
struct StoredWindows {
  __device__ StoredWindows(const Layer& /*layer*/, size_t top) : top(top) {}

  __device__ void start_fetching(SwizzledTile<gemm_tile>& tile, const Layer& layer,
                                 unsigned first_column) const {
    start_copies<gemm_threads>(tile, layer.in, top, first_column);
  }

  size_t top;
};

inline void im2col(Convolution& convolution, unsigned /*block*/) {
  require_sm_80();
  with_whole_chunks(convolution, [&](Layer layer) {
    const size_t rows = layer.out.rows, columns = layer.weights.columns;
    bf16* windows = convolution.buffers.scratch<bf16>("windows", rows * columns);
    ladder::part("im2col");
    store_windows<<<ladder::blocks_for(rows * columns / 8, 256), 256>>>(layer, {windows, rows, columns});
    ladder::part("product");
    layer.in = {windows, rows, columns};
    launch_product<StoredWindows>(layer);
  });
}

// ---- Rung implicit_gemm ----

// Here the matrix is never stored. Each chunk is copied to shared memory straight from its place in the
// image. A thread always copies for the same eight pixels, so it works out their windows once.
struct GatheredWindows {
  static constexpr int rows_at_once = gemm_threads / 8, rows_of_thread = gemm_tile / rows_at_once;

  __device__ GatheredWindows(const Layer& layer, size_t top) {
#pragma unroll
    for (int i = 0; i < rows_of_thread; ++i)
      windows[i] = layer.window_of(top + i * rows_at_once + threadIdx.x / 8);
  }

  __device__ void start_fetching(SwizzledTile<gemm_tile>& tile, const Layer& layer,
                                 unsigned first_column) const {
    const unsigned own_column = threadIdx.x % 8 * 8;
    const Column column(layer, first_column + own_column);
#pragma unroll
    for (int i = 0; i < rows_of_thread; ++i) {
      uint4* chunk = tile.chunk_at(i * rows_at_once + threadIdx.x / 8, own_column);
      if (const bf16* source = column.in(layer, windows[i])) {
        __pipeline_memcpy_async(chunk, source, sizeof(uint4));
      } else {
        *chunk = {};
      }
    }
  }

  Window windows[rows_of_thread];
};

inline void implicit_gemm(Convolution& convolution, unsigned /*block*/) {
  require_sm_80();
  with_whole_chunks(convolution, launch_product<GatheredWindows>);
}
