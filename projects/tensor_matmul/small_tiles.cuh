// The last rung's kernel for a product that is over in a few microseconds. Such a product mostly waits: for a
// tensor map, for its operands, and perhaps for a second kernel. Here the lanes load their fragments straight
// from global memory, all at once, and the warps of one block split k among them.
#pragma once

#include <ladder/tensor/mma.cuh>
#include <ladder/tiles.hpp>

#include "padding.cuh"

constexpr unsigned small_tile = 32, small_tile_warps = 8;
constexpr unsigned small_tile_k = 32;  // A warp takes this many steps along k at a time.

// A lane's part of an operand. A sum's terms may come in any order, and so may a tile's rows and columns. So
// lane 4r + p takes what is easy to load: steps 8p to 8p + 7, of the lines from 4r to 4r + 3. A *line* is a
// row of a or a column of b.
template <bool is_k_major>
struct FourLines {
  __device__ void load(const Matrix<const bf16>& operand, size_t first_line, size_t first_step) {
    const size_t line = first_line + threadIdx.x % 32 / 4 * 4, step = first_step + threadIdx.x % 4 * 8;
    const size_t row = is_k_major ? line : step, column = is_k_major ? step : line;
#pragma unroll
    for (int i = 0; i < (is_k_major ? 4 : 8); ++i) {
      rows[i] = {};
      if (operand.has(row + i, column)) rows[i] = *reinterpret_cast<const Row*>(operand.at(row + i, column));
    }
  }

  // Returns steps 2 * pair and 2 * pair + 1 of a line. If the lines are columns, those are in two rows.
  __device__ unsigned two_steps(int line, int pair) const {
    const auto word = [&](int row, int index) { return (&rows[row].x)[index]; };
    if constexpr (is_k_major) return word(line, pair);
    return __byte_perm(word(2 * pair, line / 2), word(2 * pair + 1, line / 2),
                       line % 2 == 0 ? 0x5410 : 0x7632);
  }

  using Row = std::conditional_t<is_k_major, uint4, uint2>;
  Row rows[is_k_major ? 4 : 8];
};

template <bool a_is_k_major, bool b_is_k_major>
__device__ void multiply_lines(float (&sums)[2][4][4], const FourLines<a_is_k_major>& a,
                               const FourLines<b_is_k_major>& b) {
#pragma unroll
  for (int pair = 0; pair < 4; pair += 2) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const uint4 of_a{a.two_steps(2 * i, pair), a.two_steps(2 * i + 1, pair), a.two_steps(2 * i, pair + 1),
                       a.two_steps(2 * i + 1, pair + 1)};
#pragma unroll
      for (int j = 0; j < 4; ++j)
        multiply_add(sums[i][j], of_a, {b.two_steps(j, pair), b.two_steps(j, pair + 1)});
    }
  }
}

template <bool transposed_a, bool transposed_b, class Finisher>
__global__ void __launch_bounds__(32 * small_tile_warps)
    multiply_small_tiles(Product<bf16> product, ladder::Tiles tiles, Finisher finish) {
  constexpr unsigned at_once = 2, stride = small_tile_warps * small_tile_k;
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const size_t top = tiles.top(), left = tiles.left(), k = transposed_a ? product.a.rows : product.a.columns;
  wait_for_earlier_kernel();

  float sums[2][4][4] = {};
#pragma unroll 1
  for (size_t step = size_t{warp} * small_tile_k; step < k; step += size_t{at_once} * stride) {
    FourLines<!transposed_a> a[at_once];
    FourLines<transposed_b> b[at_once];
#pragma unroll
    for (size_t i = 0; i < at_once; ++i) {
      a[i].load(product.a, top, step + i * stride);
      b[i].load(product.b, left, step + i * stride);
    }
#pragma unroll
    for (unsigned i = 0; i < at_once; ++i) multiply_lines(sums, a[i], b[i]);
  }

  // With the lines in that order, a lane has four rows of eight neighbouring sums. Lanes that are four rows
  // apart would store to the same banks, so a swizzle swaps the two halves of each eight for one of them.
  __shared__ __align__(16) float of_warps[small_tile_warps][small_tile * small_tile];
  const auto place_of = [](unsigned row, unsigned column) { return row * small_tile + (column ^ (row & 4)); };
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const auto sum = [&](int j) { return sums[i / 4][j][i % 4]; };
    float* four = &of_warps[warp][place_of(lane / 4 * 4 + i / 2, lane % 4 * 8 + i % 2 * 4)];
    *reinterpret_cast<float4*>(four) = {sum(0), sum(1), sum(2), sum(3)};
  }
  __syncthreads();
#pragma unroll
  for (unsigned down = 0; down < small_tile; down += small_tile_warps) {
    float sum = 0;
    for (const auto& of_warp : of_warps) sum += of_warp[place_of(down + warp, lane)];
    const size_t row = top + down + warp, column = left + lane;
    if (product.c.has(row, column)) *product.c.at(row, column) = __float2bfloat16(finish(sum, row, column));
  }
}

// `is_after_padding` lets the kernel start as a dependent of the one that pads its operands.
template <bool transposed_a, bool transposed_b, class Finisher>
void launch_small_tiles(const Product<bf16>& product, Finisher finish, bool is_after_padding) {
  const ladder::Tiles tiles(product.c.rows, product.c.columns, small_tile, small_tile);
  launch_with({.grid = tiles.count, .block = 32 * small_tile_warps, .is_dependent = is_after_padding},
              multiply_small_tiles<transposed_a, transposed_b, Finisher>, product, tiles, finish);
}
