// Filters of a pixel and the eight round it. A pixel is held in one word, with red in its lowest byte.
#pragma once

#include "edges.cuh"

// Each filter has two functions: value_of turns a pixel into a value, and result_of turns 3 x 3 values into
// an output pixel.

struct Sobel {
  static constexpr int channels = 1;

  // __dp4a multiplies two words byte by byte, and adds up the products.
  __device__ static unsigned value_of(unsigned pixel) {
    return __dp4a(pixel, red_share | green_share << 8 | blue_share << 16, 128u) >> 8;
  }

  __device__ static unsigned result_of(const unsigned* above, const unsigned* level, const unsigned* below) {
    const auto column = [&](int x) -> int { return above[x] + 2 * level[x] + below[x]; };
    const auto row = [](const unsigned* three) -> int { return three[0] + 2 * three[1] + three[2]; };
    return min(255, abs(column(2) - column(0)) + abs(row(below) - row(above)));
  }
};

// The result is twice the pixel, minus the mean of its neighbours.
struct Sharpen {
  static constexpr int channels = 3;

  __device__ static unsigned value_of(unsigned pixel) { return pixel; }

  __device__ static unsigned result_of(const unsigned* above, const unsigned* level, const unsigned* below) {
    unsigned result = 0;
#pragma unroll
    for (int shift = 0; shift < 24; shift += 8) {
      const auto own = [=](unsigned pixel) -> int { return pixel >> shift & 255; };
      const auto row = [=](const unsigned* three) { return own(three[0]) + own(three[1]) + own(three[2]); };
      const int eighths = 17 * own(level[1]) - row(above) - row(level) - row(below);
      result |= inside((eighths + 4) >> 3, 256) << shift;
    }
    return result;
  }
};

template <class Mask>
__global__ void filter_bytes(Pictures p, Tiles tiles) {
  const int x = tiles.left() + threadIdx.x, y = tiles.top();
  if (x >= p.width) return;
  unsigned values[3][3];
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    const uint8_t* pixel =
        p.in + 3 * p.pixel_at(inside(x + i % 3 - 1, p.width), inside(y + i / 3 - 1, p.height));
    values[i / 3][i % 3] = Mask::value_of(pixel[0] | pixel[1] << 8 | pixel[2] << 16);
  }
  const unsigned result = Mask::result_of(values[0], values[1], values[2]);
  for (int i = 0; i < Mask::channels; ++i) p.out[Mask::channels * p.pixel_at(x, y) + i] = result >> 8 * i;
}

// Reads the six pixels from x - 1 to x + 4. The middle four fill three words, and the word on each side of
// those holds one more.
template <class Mask>
__device__ void read_six(const Pictures& p, int x, int y, unsigned (&values)[6]) {
  const auto* own = reinterpret_cast<const unsigned*>(p.in + 3 * p.pixel_at(x, y));
  const unsigned before = own[x > 0 ? -1 : 0], a = own[0], b = own[1], c = own[2];
  const unsigned after = own[x + 4 < p.width ? 3 : 0];
  unsigned pixels[] = {before >> 8, a, __funnelshift_r(a, b, 24), __funnelshift_r(b, c, 16), c >> 8, after};
  if (x == 0) pixels[0] = a;
#pragma unroll
  for (int i = 0; i < 6; ++i) {
    if (i > 1 && x + i > p.width) pixels[i] = pixels[i - 1];
    values[i] = Mask::value_of(pixels[i]);
  }
}

template <int channels>
__device__ void write_four(uint8_t* first, const unsigned (&results)[4]) {
  auto* words = reinterpret_cast<unsigned*>(first);
  const auto [a, b, c, d] = results;
  if (channels == 1) {
    words[0] = a | b << 8 | c << 16 | d << 24;
  } else {
    words[0] = a | b << 24;
    words[1] = b >> 8 | c << 16;
    words[2] = c >> 16 | d << 8;
  }
}

constexpr int rows_each = 8;

// A thread takes four pixels in each of eight rows. It issues all its loads before it computes any result.
template <class Mask>
__global__ void filter_words(Pictures p, Tiles tiles) {
  const int x = tiles.left() + 4 * threadIdx.x, top = tiles.top();
  if (x >= p.width) return;
  unsigned values[rows_each + 2][6];
#pragma unroll
  for (int row = 0; row < rows_each + 2; ++row)
    read_six<Mask>(p, x, inside(top + row - 1, p.height), values[row]);
#pragma unroll
  for (int row = 0; row < rows_each; ++row) {
    unsigned results[4];
#pragma unroll
    for (int i = 0; i < 4; ++i)
      results[i] = Mask::result_of(values[row] + i, values[row + 1] + i, values[row + 2] + i);
    if (top + row < p.height)
      write_four<Mask::channels>(p.out + Mask::channels * p.pixel_at(x, top + row), results);
  }
}

template <class Mask>
void in_bytes(Filter& filter, unsigned block) {
  const Tiles tiles(filter.pictures.height, filter.pictures.width, 1, block);
  filter_bytes<Mask><<<tiles.count, block>>>(filter.pictures, tiles);
}

template <class Mask>
void in_words(Filter& filter, unsigned block) {
  const Tiles tiles(filter.pictures.height, filter.pictures.width, rows_each, 4 * block);
  filter_words<Mask><<<tiles.count, block>>>(filter.pictures, tiles);
}
