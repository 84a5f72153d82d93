// The rungs are one source, compiled five ways. The first four tell the compiler more and more. The last
// hides one value from it.
#pragma once

#include <cstdint>

enum class Style {
  rolled,
  unrolled,      // the compiler knows which step it is at
  known_tables,  // it also knows the algorithm's constants
  known_length,  // it also knows the message's length, and so most of its block
  both_pipes,    // it cannot see that a factor is 1: see by_other_pipe
};

// The count for `#pragma unroll`. 1 keeps a loop rolled, and 80 fully unrolls the longest loop here.
template <Style style>
constexpr int unrolling = style == Style::rolled ? 1 : 80;

// The host may rewrite a __constant__ variable, so the compiler must assume that it holds anything.
template <Style style, class Tables>
__device__ const Tables& tables_for(const Tables& in_constant_memory, const Tables& compiled_in) {
  return style >= Style::known_tables ? compiled_in : in_constant_memory;
}

__constant__ uint32_t unknown_one = 1;

// Shifts, logic and additions all queue for one of the SM's pipes (execution units), while the pipe that
// multiplies is idle. Adding `x * 1` is a multiply-add, and so goes to the idle pipe.
template <Style style>
__device__ uint32_t by_other_pipe(uint32_t x) {
  return style == Style::both_pipes ? x * unknown_one : x;
}
