// Kernels that do nothing but access an array in some pattern.
#pragma once

#include "chains.cuh"

// Threads take the items of an array in turn, and start again when they come to its end.
struct Pattern {
  unsigned items;           // a power of two
  unsigned stride = 1;      // in items, from one thread to the next
  unsigned random_run = 0;  // If it is not 0, so many neighbouring threads start at a random place.

  __device__ unsigned place_of(unsigned number) const {
    if (random_run == 0) return number * stride & (items - 1);
    unsigned x = (number & -random_run) * 0x9e3779b1u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return ((x ^ x >> 16) * random_run + (number & (random_run - 1))) * stride & (items - 1);
  }
};

enum class Use { read, write, copy, add };

__device__ inline unsigned bits_of(unsigned item) { return item; }
__device__ inline unsigned bits_of(uint4 item) { return item.x | item.y | item.z | item.w; }

constexpr unsigned accesses_per_thread = 4, stream_threads = 256;

// Loads bypass the L1 cache. A copy writes to a second array behind the first.
template <Use use, class Item>
__global__ void stream(Item* array, Pattern pattern, unsigned zero) {
  Item items[accesses_per_thread]{};
  const unsigned first = blockIdx.x * accesses_per_thread * stream_threads + threadIdx.x;
  const auto at = [&](unsigned i) { return array + pattern.place_of(first + i * stream_threads); };
  if constexpr (use == Use::read || use == Use::copy)
    for (unsigned i = 0; i < accesses_per_thread; ++i) items[i] = __ldcg(at(i));
  unsigned bits = 0;
  for (unsigned i = 0; i < accesses_per_thread; ++i) {
    if constexpr (use == Use::read) bits |= bits_of(items[i]);
    if constexpr (use == Use::write) *at(i) = items[i];
    if constexpr (use == Use::copy) at(i)[pattern.items] = items[i];
    if constexpr (use == Use::add) atomicAdd(at(i), static_cast<Item>(zero));
  }
  if (bits + zero == 1) *array = {};
}

// The array is 1 GiB, which is far more than any L2 cache holds.
constexpr unsigned array_words = is_rehearsal ? 1 << 18 : 1 << 28;

template <class Item = unsigned>
Item* array() {
  static auto* const words = allocate_zeros<unsigned>(array_words);
  return reinterpret_cast<Item*>(words);
}

template <Use use, class Item = unsigned>
void launch_stream(Pattern pattern, size_t accesses) {
  const auto blocks = static_cast<unsigned>(accesses / (accesses_per_thread * stream_threads));
  stream<use><<<std::max(blocks, 1u), stream_threads>>>(array<Item>(), pattern, 0);
}

// The time of one thread's access, when the whole GPU makes from `accesses` to twice as many.
template <Use use, class Item = unsigned>
double nanoseconds_per_access(Pattern pattern, size_t accesses) {
  return nanoseconds_per_round(static_cast<int>(accesses),
                               [&](int count) { launch_stream<use, Item>(pattern, count); });
}

// Each warp waits for one load before it makes the next, so a round takes as long as the load.
template <bool is_cached, bool copies>
__global__ void load_in_turn(unsigned* array, Pattern pattern, int rounds) {
  unsigned number = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    unsigned* const place = array + pattern.place_of(number);
    const unsigned zero = is_cached ? __ldca(place) : __ldcg(place);
    if (copies) place[pattern.items] = zero;
    number += gridDim.x * blockDim.x + zero;
  }
  if (number == 1) __trap();
}

template <bool is_cached = false, bool copies = false>
double cycles_per_load(Pattern pattern, int blocks, int threads, int rounds) {
  return cycles_per_round(rounds, [&](int count) {
    load_in_turn<is_cached, copies><<<blocks, threads>>>(array(), pattern, count);
  });
}
