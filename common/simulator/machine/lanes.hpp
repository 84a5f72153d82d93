// A warp's register is an array with a value for each of its 32 threads, which are called lanes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "h100.hpp"

namespace ladder::simulator {

using LaneMask = uint32_t;
constexpr LaneMask all_lanes = 0xffffffff;

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
constexpr unsigned first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

// So few lanes are quicker one by one than all 32 are with vector instructions.
constexpr bool are_few(LaneMask lanes) { return std::popcount(lanes) <= 3; }

template <class T>
struct alignas(64) Lanes : std::array<T, warp_size> {};

// With a table in place of a shift, a loop over the lanes needs only the simplest vector instructions.
constexpr Lanes<LaneMask> lane_bits = [] {
  Lanes<LaneMask> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

template <class Visit>
[[gnu::always_inline]] inline void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

// A lane keeps any value in a word of 32 or 64 bits. A predicate is all ones or all zeros.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
[[gnu::always_inline]] inline T from_word(Word<T> word) {
  if constexpr (std::is_floating_point_v<T>)
    return __builtin_bit_cast(T, word);
  else
    return static_cast<T>(word);
}

// Whatever its operands, a GPU's arithmetic on floats gives this one NaN.
constexpr uint32_t canonical_nan = 0x7fffffff;

template <class T>
[[gnu::always_inline]] inline Word<T> to_word(T value) {
  if constexpr (std::is_same_v<T, float>)
    return value != value ? canonical_nan : __builtin_bit_cast(uint32_t, value);
  else if constexpr (std::is_same_v<T, double>)
    return __builtin_bit_cast(uint64_t, value);
  else if constexpr (std::is_same_v<T, bool>)
    return value ? all_lanes : 0;
  else
    return static_cast<Word<T>>(value);
}

// A register's lanes, read as values of one type.
template <class T>
struct LaneValues {
  const Word<T>* words;

  [[gnu::always_inline]] T operator[](unsigned lane) const { return from_word<T>(words[lane]); }
};

}  // namespace ladder::simulator
