// A message's blocks must be hashed in order. So each thread has a whole message, and the parallelism comes
// from hashing many messages.
#pragma once

#include "blocks.cuh"
#include "problem.hpp"
#include "styles.cuh"

// Compares a digest with the wanted one. There is no early exit after one word, so every message is hashed in
// full.
__device__ inline void report(const Search& search, size_t index, const Digest& digest) {
  uint32_t difference = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) difference |= digest.words[i] ^ search.wanted.words[i];
  if (difference == 0) atomicMin(search.found, index);
  if (index < search.kept) search.digests[index] = digest;
}

// A GPU that drives a display stops any kernel that runs for seconds. So each launch takes a limited number
// of counters, or of blocks of each line.
constexpr size_t counters_in_launch = ladder::two_to_the(ladder::on_gpu ? 28 : 18), blocks_in_launch = 4096;

template <class Algorithm, Style style>
__global__ void hash_counters(Search search, uint64_t first_counter, Block padding, size_t first_index) {
  const size_t index = first_index + blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= search.count) return;
  if constexpr (style >= Style::known_length) padding = block_of_counter_zero<Algorithm>();
  Digest state = Algorithm::start();
  Algorithm::template compress<style>(state, with_counter<Algorithm>(padding, first_counter + index));
  report(search, index, state);
}

// A line that is too long for one launch leaves its state in `digests` for the next launch.
template <class Algorithm, Style style>
__global__ void hash_lines(Search search, Lines lines, size_t first_block) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= search.count) return;
  const size_t start = lines.starts[index], length = lines.starts[index + 1] - start;
  const size_t end_block = min(first_block + blocks_in_launch, blocks_in(length));
  if (first_block >= end_block) return;

  const auto byte_at = [=](size_t place) { return lines.text[start + place]; };
  Digest state = first_block == 0 ? Algorithm::start() : search.digests[index];
  for (size_t which = first_block; which < end_block; ++which)
    Algorithm::template compress<style>(state, padded_block<Algorithm>(byte_at, length, which));
  if (end_block == blocks_in(length)) {
    report(search, index, state);
  } else {
    search.digests[index] = state;
  }
}

template <class Algorithm, Style style>
void launch_search(Hash& hash, unsigned block) {
  const size_t count = hash.search.count;
  cudaMemsetAsync(hash.search.found, 0xff, sizeof nowhere);
  if (!hash.has_lines) {
    const unsigned grid = ladder::blocks_for(std::min(count, counters_in_launch), block);
    for (size_t first = 0; first < count; first += size_t{grid} * block) {
      hash_counters<Algorithm, style>
          <<<grid, block>>>(hash.search, hash.first_counter, block_of_counter_zero<Algorithm>(), first);
    }
  } else if constexpr (style == Style::known_length) {
    throw ladder::Skip("lines have no one length");
  } else {
    const size_t blocks = blocks_in(hash.lines.longest);
    for (size_t first = 0; first < blocks; first += blocks_in_launch) {
      if (first > 0) {
        ladder::check(cudaDeviceSynchronize());  // so that keep_pace times work, not queueing
        ladder::keep_pace(static_cast<double>(first) / blocks);
      }
      hash_lines<Algorithm, style>
          <<<ladder::blocks_for(count, block), block>>>(hash.search, hash.lines, first);
    }
  }
}
