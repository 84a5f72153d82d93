// Counts the neighbours of 32 cells at once. Each binary digit of the 32 counts has its own word, so bitwise
// logic can add them.
#pragma once

#include "gate.cuh"
#include "problem.hpp"

// 32 numbers from 0 to 3. Bit i of `ones` and bit i of `twos` are the two digits of number i.
struct Sums {
  unsigned ones, twos;
};

// A full adder.
__device__ inline Sums add(unsigned a, unsigned b, unsigned c) {
  return {gate<A ^ B ^ C>(a, b, c), gate<(A & B) | (B & C) | (C & A)>(a, b, c)};
}

// The live cells among nine, a cell and its neighbours: ones + 2 (twos + more_twos) + 4 fours.
struct Census {
  unsigned ones, twos, more_twos, fours;
};

// Each argument is a row's sums of three cells side by side.
__device__ inline Census census_of(Sums above, Sums level, Sums below) {
  const Sums low = add(above.ones, level.ones, below.ones), high = add(above.twos, level.twos, below.twos);
  return {low.ones, low.twos, high.ones, high.twos};
}

// Conway's rule, B3/S23. Counting the cell itself, a total of three makes it alive, and a total of four
// leaves it as it is.
struct Conway {
  __device__ unsigned operator()(unsigned alive, Census census) const {
    const auto [ones, twos, more_twos, fours] = census;
    const unsigned one_pair = gate<(A ^ B) & ~C>(twos, more_twos, fours);
    const unsigned two_pairs = gate<(A & B & ~C) | (~A & ~B & C)>(twos, more_twos, fours);
    return gate<(A & B) | (~A & C)>(ones, one_pair, two_pairs & alive);
  }
};

// Applies any rule: for each total from 0 to 9, it finds the cells that have that total.
struct AnyRule {
  ladder::LifeRule rule;

  __device__ unsigned operator()(unsigned alive, Census census) const {
    const unsigned carry = census.twos & census.more_twos;
    const unsigned digits[] = {census.ones, census.twos ^ census.more_twos, carry ^ census.fours,
                               carry & census.fours};
    unsigned next = 0;
#pragma unroll
    for (int total = 0; total <= 9; ++total) {
      unsigned lives =
          (rule.births >> total & 1 ? ~alive : 0) | (2 * rule.survivals >> total & 1 ? alive : 0);
#pragma unroll
      for (int digit = 0; digit < 4; ++digit) lives &= total >> digit & 1 ? digits[digit] : ~digits[digit];
      next |= lives;
    }
    return next;
  }
};

// Calls launch(rule) with the rule as a type, so that Conway's is compiled in.
template <class Launch>
void with_rule(const Life& life, Launch launch) {
  if (life.rule == ladder::LifeRule()) return launch(Conway());
  launch(AnyRule{life.rule});
}
