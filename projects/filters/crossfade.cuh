// A weighted mean of two images. No byte needs its neighbours, so an image is treated as a flat array of
// bytes.
#pragma once

#include "problem.hpp"

__global__ void fade_bytes(const uint8_t* first, const uint8_t* second, uint8_t* out, size_t count,
                           unsigned mix) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) out[index] = (first[index] * (255 - mix) + second[index] * mix + 127) / 255;
}

// Alternate bytes get 16 bits each, so one multiplication serves two bytes. For these sums, (x + x / 256) /
// 256 is the same as a division by 255.
__device__ inline unsigned fade_word(unsigned first, unsigned second, unsigned mix) {
  constexpr unsigned even_bytes = 0x00ff00ff;
  const auto fade_pair = [=](unsigned a, unsigned b) {
    const unsigned sums = (a & even_bytes) * (255 - mix) + (b & even_bytes) * mix + 0x00800080;
    return sums + (sums >> 8 & even_bytes);
  };
  return (fade_pair(first, second) >> 8 & even_bytes) | (fade_pair(first >> 8, second >> 8) & ~even_bytes);
}

__global__ void fade_words(const uint4* first, const uint4* second, uint4* out, size_t count, unsigned mix) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const uint4 a = first[index], b = second[index];
  out[index] = make_uint4(fade_word(a.x, b.x, mix), fade_word(a.y, b.y, mix), fade_word(a.z, b.z, mix),
                          fade_word(a.w, b.w, mix));
}

inline void fade_in_bytes(Filter& filter, unsigned block) {
  const Pictures& p = filter.pictures;
  fade_bytes<<<ladder::blocks_for(p.bytes(), block), block>>>(p.in, filter.second, p.out, p.bytes(),
                                                              filter.mix);
}

inline void fade_in_words(Filter& filter, unsigned block) {
  const Pictures& p = filter.pictures;
  const size_t count = p.bytes() / sizeof(uint4);
  fade_words<<<ladder::blocks_for(count, block), block>>>(reinterpret_cast<const uint4*>(p.in),
                                                          reinterpret_cast<const uint4*>(filter.second),
                                                          reinterpret_cast<uint4*>(p.out), count, filter.mix);
}
