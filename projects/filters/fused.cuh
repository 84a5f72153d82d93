// Both passes of the blur in one kernel: down the columns in registers, and along the rows in shared memory.
#pragma once

#include "edges.cuh"

constexpr int tile_words = 128, tile_rows = 16;  // in the first pass, a thread takes a column of words
constexpr int run = 16;                          // in the second pass, it takes this many bytes of a row
constexpr int halo = 24;                         // seven pixels, rounded up to whole words
constexpr int runs_in_row = (4 * tile_words - 2 * halo) / run;

// The sums down the columns, for a tile and the halo at its sides. Lanes write neighbouring words, but read
// words that are four apart, which would cause bank conflicts (day 10). So of_word swizzles the index: it
// reorders each group of eight words differently from the next.
struct ColumnSums {
  float4 fours[tile_rows][tile_words];

  __device__ float4& of_word(int row, int word) { return fours[row][word ^ (word >> 3 & 3)]; }
  __device__ float& of_byte(int row, int byte) { return (&of_word(row, byte / 4).x)[byte % 4]; }
};

// Each word is loaded once, and goes into all the sums that it is part of.
__device__ inline void sum_columns(const Pictures& p, const Weights& weights, int first_byte, int top,
                                   ColumnSums& tile) {
  const uint8_t* column = p.in + 4 * inside(first_byte / 4 + static_cast<int>(threadIdx.x), 3 * p.stride / 4);
  float4 sums[tile_rows] = {};
#pragma unroll
  for (int i = 0; i < tile_rows + 2 * radius; ++i) {
    const uchar4 bytes =
        *reinterpret_cast<const uchar4*>(column + 3 * p.pixel_at(0, inside(top + i - radius, p.height)));
#pragma unroll
    for (int row = 0; row < tile_rows; ++row) {
      if (i < row || i >= row + taps) continue;
      const float weight = weights.of[i - row];
      float4& sum = sums[row];
      sum = make_float4(sum.x + weight * bytes.x, sum.y + weight * bytes.y, sum.z + weight * bytes.z,
                        sum.w + weight * bytes.w);
    }
    if (i >= 2 * radius) tile.of_word(i - 2 * radius, threadIdx.x) = sums[i - 2 * radius];
  }
}

// Where the tile overhangs the image, fills in the sums of the pixel on the edge.
__device__ inline void repeat_edges(int width, int first_byte, ColumnSums& tile) {
  for (int byte = threadIdx.x; byte < 4 * tile_words; byte += tile_words) {
    const int source = byte_inside(first_byte + byte, width) - first_byte;
    if (source == byte) continue;
    for (int row = 0; row < tile_rows; ++row) tile.of_byte(row, byte) = tile.of_byte(row, source);
  }
}

__device__ inline uint4 sum_along_row(const Weights& weights, int row, int which_run, ColumnSums& tile) {
  alignas(16) float near[run + 2 * halo];
#pragma unroll
  for (int i = 0; i < (run + 2 * halo) / 4; ++i)
    reinterpret_cast<float4*>(near)[i] = tile.of_word(row, run / 4 * which_run + i);
  unsigned words[run / 4] = {};
#pragma unroll
  for (int i = 0; i < run; ++i) {
    float sum = 0;
#pragma unroll
    for (int tap = 0; tap < taps; ++tap) sum += weights.of[tap] * near[halo + i + 3 * (tap - radius)];
    words[i / 4] += __float2uint_rn(sum) << 8 * (i % 4);
  }
  return make_uint4(words[0], words[1], words[2], words[3]);
}

// A kernel's arguments are in constant memory, so these weights need no copy of their own.
__global__ void __launch_bounds__(tile_words) blur_fused(Pictures p, Weights weights, Tiles tiles) {
  __shared__ ColumnSums tile;
  const int left = tiles.left(), top = tiles.top(), first_byte = left - halo;
  sum_columns(p, weights, first_byte, top, tile);
  __syncthreads();
  if (left == 0 || first_byte + 4 * tile_words > 3 * p.width) {
    repeat_edges(p.width, first_byte, tile);
    __syncthreads();
  }

  const int lane = threadIdx.x % 32, byte = left + run * lane;
  if (lane >= runs_in_row || byte >= 3 * p.width) return;
  for (int row = threadIdx.x / 32; row < min(tile_rows, p.height - top); row += tile_words / 32)
    *reinterpret_cast<uint4*>(p.out + 3 * p.pixel_at(0, top + row) + byte) =
        sum_along_row(weights, row, lane, tile);
}

inline void fused(Filter& filter, unsigned block) {
  const Tiles tiles(filter.pictures.height, 3 * filter.pictures.width, tile_rows, run * runs_in_row);
  blur_fused<<<tiles.count, block>>>(filter.pictures, filter.weights, tiles);
}
