// The blur as two products of matrices, on the tensor cores. A filter is a *band matrix*: each row has the
// taps, one place further on than the row above. Most of it is zeros, but tensor cores have time to spare.
// Read tensor_matmul's rung `swizzled` first, in its mma.cuh.
#pragma once

#include <ladder/tensor/mma.cuh>

#include "edges.cuh"

namespace banded {

// ---- Fixed point ----

// Tensor cores multiply bytes exactly, and pixels are bytes already. A weight becomes a whole number of
// 2^-24ths, which is three bytes, or *digits*. Each digit has a product of its own.
constexpr int digits = 3;

// Adds a b to the lane's four sums. `a` is 16 x 32 bytes, and `b` is 32 x 8. Lane 4r + p has the bytes from
// 4p and from 4p + 16, of a's rows r and r + 8 and of b's column r. Its sums are in the same two rows, at
// columns 2p and 2p + 1.
__device__ inline void multiply_add(unsigned (&sums)[4], uint4 a, uint2 b) {
  if constexpr (ladder::tensor::has_sm_80) {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  }
}

// As in long multiplication, the sums so far move up a place before the next digit's products are added.
__device__ inline void move_up_a_digit(unsigned (&sums)[4]) {
  for (unsigned& sum : sums) sum <<= 8;
}

// Gathers the same digit of four sums into a word. Digit 0 is the highest, which is byte 3. Each hex digit of
// a __byte_perm picks one of its two words' eight bytes. The first step picks two digits of two sums, and the
// second keeps one of those digits.
__device__ inline unsigned digit_of_each(int digit, unsigned a, unsigned b, unsigned c, unsigned d) {
  const unsigned two_digits = digit < 2 ? 0x6273 : 0x4051;
  return __byte_perm(__byte_perm(a, b, two_digits), __byte_perm(c, d, two_digits),
                     digit % 2 == 0 ? 0x5410 : 0x7632);
}

// ---- The band matrices ----

// Each is kept as the lanes' registers. A strip of 16 bytes of a row needs 64, which is two steps of 32; and
// 16 rows need 32.
struct Bands {
  uint4 across[digits][2][32], down[digits][32];
};

constexpr int halo_bytes = 24, halo_rows = 8;  // on each side; seven pixels, rounded up

// A lane's sums come in twos that are 8 apart, but a word has four bytes side by side. No data moves to mend
// that: the band matrices have their rows or columns in another order. This gives the byte for sum `index`.
__device__ inline int byte_of_sum(int index) { return index % 8 / 2 * 4 + index / 8 * 2 + index % 2; }
__device__ inline int sum_of_byte(int byte) { return byte / 4 * 2 + byte % 4 / 2 * 8 + byte % 2; }

// A thread makes one word of each digit. threadIdx.x is the register, y the lane and z the step.
__global__ void make_bands(Weights weights, Bands* bands) {
  const int word = threadIdx.x, lane = threadIdx.y, step = threadIdx.z;
  const int row = lane / 4 + word % 2 * 8, first_column = lane % 4 * 4 + word / 2 * 16;
  const bool is_across = step < 2;
  unsigned fixed[4] = {};
  for (int i = 0; i < 4; ++i) {
    const int column = first_column + i;
    const int bytes_away = 32 * step + column - halo_bytes - byte_of_sum(row),
              rows_away = column / 16 * 16 + sum_of_byte(column % 16) - halo_rows - row;
    const int away = is_across ? bytes_away / 3 : rows_away;
    if (abs(away) > radius || (is_across && bytes_away % 3 != 0)) continue;
    fixed[i] = min(__float2uint_rn(weights.of[radius + away] * 0x1p24f), 0xffffffu) << 8;
  }
  for (int digit = 0; digit < digits; ++digit) {
    uint4& registers = is_across ? bands->across[digit][step][lane] : bands->down[digit][lane];
    (&registers.x)[word] = digit_of_each(digit, fixed[0], fixed[1], fixed[2], fixed[3]);
  }
}

// ---- The blur ----

constexpr int threads = 128, strip = 16;
constexpr int tile_height = 112, tile_width = 128;
constexpr int rows_in = tile_height + 2 * halo_rows, bytes_in = tile_width + 2 * halo_bytes;

// Both rows are an odd number of 16 bytes long, so the same place in eight rows is in eight groups of banks.
struct alignas(16) Tile {
  uint8_t in[rows_in][bytes_in], out[tile_height][tile_width + 16];
};

// A warp copies a row at a time. Where the tile overhangs the image, it then repeats the pixel on the edge.
__device__ inline void load(Tile& tile, const Pictures& p, int top, int first_byte) {
  static_assert(bytes_in <= 32 * 8);
  if (const int byte = threadIdx.x % 32 * 8; byte < bytes_in) {
    const uint8_t* column = p.in + 8 * inside((first_byte + byte) / 8, 3 * p.stride / 8);
#pragma unroll
    for (int down = 0; down < rows_in; down += threads / 32) {
      const int row = down + threadIdx.x / 32;
      __pipeline_memcpy_async(&tile.in[row][byte], column + 3 * p.pixel_at(0, inside(top + row, p.height)),
                              8);
    }
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  if (first_byte >= 0 && first_byte + bytes_in <= 3 * p.width) return;
  for (int byte = threadIdx.x; byte < bytes_in; byte += threads) {
    const int source = byte_inside(first_byte + byte, p.width) - first_byte;
    for (int row = 0; row < rows_in && source != byte; ++row) tile.in[row][byte] = tile.in[row][source];
  }
  __syncthreads();
}

// 16 rows of a strip, after the pass along the rows. A word has one digit of four rows of one column, which
// is how the next product takes them. A lane has a column in each half of the strip.
struct RowSums {
  unsigned words[2][digits];
};

// The product is band x pixels^T, so it gives the rows' sums transposed.
__device__ inline RowSums sum_along_rows(const uint4 (&band)[digits][2], const Tile& tile, int top,
                                         int left) {
  const int lane = threadIdx.x % 32;
  unsigned sums[2][4] = {};
#pragma unroll
  for (int eight = 0; eight < 2; ++eight) {
    const uint8_t* row = &tile.in[top + 8 * eight + lane % 8][left + lane / 8 * 16];
    const uint4 pixels = ladder::tensor::load_matrices<false>(reinterpret_cast<const uint4*>(row));
#pragma unroll
    for (int digit = 0; digit < digits; ++digit) {
      move_up_a_digit(sums[eight]);
      multiply_add(sums[eight], band[digit][0], {pixels.x, pixels.y});
      multiply_add(sums[eight], band[digit][1], {pixels.z, pixels.w});
    }
  }
  RowSums result;
#pragma unroll
  for (int i = 0; i < 4; i += 2) {
#pragma unroll
    for (int digit = 0; digit < digits; ++digit)
      result.words[i / 2][digit] =
          digit_of_each(digit, sums[0][i], sums[0][i + 1], sums[1][i], sums[1][i + 1]);
  }
  return result;
}

// Both factors have three digits now. Of their nine products, the three smallest are left out: with the
// weights' rounding, the error stays below 0.0008 of a level.
__device__ inline void sum_down_columns(const uint4 (&band)[digits], const RowSums& upper,
                                        const RowSums& lower, Tile& tile, int top, int left) {
  unsigned sums[2][4];
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    for (unsigned& sum : sums[half]) sum = 0x80;  // This ends up as half a level, so the top byte is rounded.
#pragma unroll
    for (int place = 0; place < digits; ++place) {
      if (place > 0) move_up_a_digit(sums[half]);
#pragma unroll
      for (int digit = 0; digit <= place; ++digit)
        multiply_add(sums[half], band[place - digit], {upper.words[half][digit], lower.words[half][digit]});
    }
  }
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < 4; i += 2) {
    *reinterpret_cast<unsigned*>(&tile.out[top + lane / 4 + 4 * i][left + lane % 4 * 4]) =
        digit_of_each(0, sums[0][i], sums[0][i + 1], sums[1][i], sums[1][i + 1]);
  }
}

// A warp walks down a strip. The sums between the passes never leave its registers.
__global__ void __launch_bounds__(threads) blur_in_bands(Pictures p, const Bands* bands, Tiles tiles) {
  __shared__ Tile tile;
  const int tile_top = tiles.top(), tile_left = tiles.left();
  uint4 across[digits][2], down[digits];
#pragma unroll
  for (int digit = 0; digit < digits; ++digit) {
    for (int step = 0; step < 2; ++step) across[digit][step] = bands->across[digit][step][threadIdx.x % 32];
    down[digit] = bands->down[digit][threadIdx.x % 32];
  }
  load(tile, p, tile_top - halo_rows, tile_left - halo_bytes);

  for (int left = threadIdx.x / 32 * strip; left < tile_width; left += threads / 32 * strip) {
    RowSums upper = sum_along_rows(across, tile, 0, left);
#pragma unroll
    for (int top = 0; top < tile_height; top += 16) {
      const RowSums lower = sum_along_rows(across, tile, top + 16, left);
      sum_down_columns(down, upper, lower, tile, top, left);
      upper = lower;
    }
  }
  __syncthreads();

  // A warp's own results are only 16 bytes wide, so the block writes them together, in whole sectors.
  for (unsigned i = threadIdx.x; i < tile_height * tile_width / 16; i += threads) {
    const int row = i / (tile_width / 16), byte = i % (tile_width / 16) * 16;
    if (tile_top + row >= p.height || tile_left + byte >= 3 * p.width) continue;
    *reinterpret_cast<uint4*>(p.out + 3 * p.pixel_at(0, tile_top + row) + tile_left + byte) =
        *reinterpret_cast<const uint4*>(&tile.out[row][byte]);
  }
}

inline void blur(Filter& filter, unsigned block) {
  ladder::tensor::require_sm_80();
  auto* bands = filter.buffers.scratch<Bands>("bands", 1);
  make_bands<<<1, dim3(4, 32, 3)>>>(filter.weights, bands);
  const Tiles tiles(filter.pictures.height, 3 * filter.pictures.width, tile_height, tile_width);
  blur_in_bands<<<tiles.count, block>>>(filter.pictures, bands, tiles);
}

}  // namespace banded
