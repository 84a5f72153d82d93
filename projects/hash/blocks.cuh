// Both algorithms take a message 64 bytes at a time, and pad its end in the same way.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

struct Block {
  uint32_t words[16];
};

// The padding is the byte 0x80, some zeros, and eight bytes for the length in bits.
__host__ __device__ inline size_t blocks_in(size_t length) { return (length + 8) / 64 + 1; }

template <class Algorithm, class ByteAt>
__host__ __device__ Block padded_block(ByteAt byte_at, size_t length, size_t which) {
  Block block{};
#pragma unroll
  for (unsigned i = 0; i < 64; ++i) {
    const size_t place = 64 * which + i;
    const uint32_t byte = place < length ? byte_at(place) : place == length ? 0x80 : 0;
    block.words[i / 4] |= byte << 8 * (Algorithm::is_big_endian ? 3 - i % 4 : i % 4);
  }
  if (which + 1 == blocks_in(length)) {
    block.words[Algorithm::is_big_endian ? 14 : 15] = 8 * length >> 32;
    block.words[Algorithm::is_big_endian ? 15 : 14] = 8 * length;
  }
  return block;
}

// The padded block of counter 0. Any other counter's block differs from it only in the first two words.
template <class Algorithm>
__host__ __device__ Block block_of_counter_zero() {
  return padded_block<Algorithm>([](size_t) { return 0; }, sizeof(uint64_t), 0);
}

template <class Algorithm>
__device__ Block with_counter(Block block, uint64_t counter) {
  constexpr unsigned byte_order = Algorithm::is_big_endian ? 0x3210 : 0x0123;
  block.words[0] = __byte_perm(counter >> 32, 0, byte_order);
  block.words[1] = __byte_perm(counter, 0, byte_order);
  return block;
}
