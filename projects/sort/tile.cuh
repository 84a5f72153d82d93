// What both radix sorts do with a tile: count its digits, sort it by one digit in shared memory, and write
// each digit's run of keys to its place. A block has a thread for each digit, and all its threads must call
// these functions.
#pragma once

#include <climits>
#include <ladder/warp.hpp>

#include "problem.hpp"

constexpr unsigned warps = digits / 32, keys_each = tile_keys / digits;

// With its sign bit flipped, a signed key sorts as an unsigned one does. A tile holds its keys flipped.
__device__ inline unsigned flipped(unsigned key) { return key ^ 0x80000000; }

__device__ inline unsigned digit_of(unsigned key, unsigned pass) {
  return __byte_perm(key, 0, 0x4440 + pass);
}

// A tile is arranged in dynamic shared memory. The tile and the counters together exceed 48 KiB, so the host
// must ask for the larger limit.
constexpr size_t tile_bytes = tile_keys * sizeof(int);

// One thread's part of a tile. A warp has a stretch of it, in rows of 32, so the keys' order is by warp, then
// row, then lane.
struct Share {
  unsigned keys[keys_each];
};

__device__ inline unsigned keys_in(unsigned tile, size_t count) {
  return min(count - size_t{tile} * tile_keys, size_t{tile_keys});
}

// The last tile is padded with INT_MAX, which stays at the tile's end.
__device__ inline Share load_share(const int* keys, size_t count, unsigned tile) {
  const unsigned first = threadIdx.x / 32 * 32 * keys_each + threadIdx.x % 32, present = keys_in(tile, count);
  const int* own = keys + size_t{tile} * tile_keys + first;
  Share share;
#pragma unroll
  for (unsigned row = 0; row < keys_each; ++row)
    share.keys[row] = flipped(first + 32 * row < present ? own[32 * row] : INT_MAX);
  return share;
}

// A counter for each warp and digit. It first holds a number of keys, and later the next free place in the
// tile.
using Counters = unsigned[warps][digits];

// Returns how many of the tile's keys have this thread's digit.
__device__ inline unsigned count_digits(const Share& share, unsigned pass, Counters& counters) {
  for (unsigned warp = 0; warp < warps; ++warp) counters[warp][threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (const unsigned key : share.keys) atomicAdd(&counters[threadIdx.x / 32][digit_of(key, pass)], 1);
  __syncthreads();
  unsigned total = 0;
  for (unsigned warp = 0; warp < warps; ++warp) total += counters[warp][threadIdx.x];
  return total;
}

// The sum of the values of the threads before this one.
template <class T>
__device__ T sum_before_thread(T value) {
  __shared__ T totals[warps];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  T sum = ladder::running_sum_of_lanes(value);
  if (lane == 31) totals[warp] = sum;
  __syncthreads();
  for (unsigned earlier = 0; earlier < warp; ++earlier) sum += totals[earlier];
  __syncthreads();  // a later call will overwrite `totals`
  return sum - value;
}

// Returns the mask of the lanes that have the same digit as this lane. It takes one ballot for each of the
// eight bits.
__device__ inline unsigned lanes_with(unsigned digit) {
  unsigned differing = 0;
#pragma unroll
  for (unsigned bit = 0; bit < 8; ++bit) {
    const int as_sign = digit << (31 - bit);  // the sign bit is the cheapest to test and to spread
    differing |= __ballot_sync(ladder::all_lanes, as_sign < 0) ^ as_sign >> 31;
  }
  return ~differing;
}

// Fills `arranged` with the tile's keys, sorted by digit. Keys with the same digit keep their order, or this
// pass would undo the earlier ones. `counters` and `total` come from count_digits. Returns where this
// thread's digit starts.
__device__ inline unsigned arrange(const Share& share, unsigned pass, Counters& counters, unsigned total,
                                   unsigned* arranged) {
  // `pass` goes through shared memory, so that the compiler cannot tell that count_digits had the same value.
  // Otherwise it would keep each key's digit from that call, and there are not enough registers for them.
  __shared__ unsigned same_pass;
  if (threadIdx.x == 0) same_pass = pass;

  const unsigned start = sum_before_thread(total);
  for (unsigned warp = 0, place = start; warp < warps; ++warp) {
    const unsigned in_warp = counters[warp][threadIdx.x];
    counters[warp][threadIdx.x] = place;
    place += in_warp;
  }
  __syncthreads();

  const unsigned lane = threadIdx.x % 32, earlier_lanes = (1u << lane) - 1;
  pass = same_pass;
  unsigned* next_place = counters[threadIdx.x / 32];
#pragma unroll
  for (unsigned row = 0; row < keys_each; ++row) {
    const unsigned key = share.keys[row], digit = digit_of(key, pass), peers = lanes_with(digit);
    const unsigned place = next_place[digit] + __popc(peers & earlier_lanes);
    arranged[place] = key;
    __syncwarp();
    if (peers >> lane == 1) next_place[digit] = place + 1;  // the last of the peers
    __syncwarp();
  }
  return start;
}

// For keys with this thread's digit, `shift` is the place in `out` minus the place in the tile. Neighbouring
// threads mostly write keys with the same digit, so their stores lie side by side.
template <class Place>
__device__ void write_tile(const unsigned* arranged, unsigned present, unsigned pass, Place shift, int* out) {
  __shared__ Place shifts[digits];
  shifts[threadIdx.x] = shift;
  __syncthreads();
  const auto write = [&](unsigned place) {
    const unsigned key = arranged[place];
    out[shifts[digit_of(key, pass)] + place] = flipped(key);
  };
  if (present < tile_keys) {
    for (unsigned place = threadIdx.x; place < present; place += digits) write(place);
    return;
  }
#pragma unroll  // with no test between them, the rows' loads overlap
  for (unsigned row = 0; row < keys_each; ++row) write(row * digits + threadIdx.x);
}
