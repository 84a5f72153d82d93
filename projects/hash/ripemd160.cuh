// RIPEMD-160 has no message schedule. It runs two chains of steps, called lines, and each reads the block's
// own words in an order that a table gives.
#pragma once

#include "blocks.cuh"
#include "styles.cuh"
#include "tables.cuh"

__constant__ Ripemd160Tables ripemd160_in_memory = ripemd160_tables;

struct Ripemd160 {
  static constexpr bool is_big_endian = false;
  static __device__ Digest start() { return ripemd160_start(); }

  template <Style style>
  static __device__ void compress(Digest& state, const Block& block) {
    const Ripemd160Tables& tables = tables_for<style>(ripemd160_in_memory, ripemd160_tables);
    uint32_t* h = state.words;
    Line left{h[0], h[1], h[2], h[3], h[4]}, right = left;
#pragma unroll(unrolling <style>)
    for (int t = 0; t < 80; ++t) {
      left.step<style>(t / 16, tables.left, t / 16, t % 16, block);
      right.step<style>(4 - t / 16, tables.right, t / 16, t % 16, block);
    }
    state = {{h[1] + left.c + right.d, h[2] + left.d + right.e, h[3] + left.e + right.a,
              h[4] + left.a + right.b, h[0] + left.b + right.c}};
  }

 private:
  struct Line {
    uint32_t a, b, c, d, e;

    // Any bitwise function of three words is one instruction.
    __device__ uint32_t mix(int function) const {
      if (function == 0) return b ^ c ^ d;
      if (function == 1) return (b & c) | (~b & d);
      if (function == 2) return (b | ~c) ^ d;
      if (function == 3) return (b & d) | (c & ~d);
      return b ^ (c | ~d);
    }

    // Registers cannot be indexed by a variable. Unless the compiler knows which word a step reads, it must
    // put the block in local memory, or pick the word by a chain of comparisons.
    template <Style style>
    __device__ void step(int function, const Ripemd160Line& table, int round, int i, const Block& block) {
      const uint32_t sum = block.words[table.words[round][i]] + table.constants[round] + a +
                           by_other_pipe<style>(mix(function));
      *this = {e, __funnelshift_l(sum, sum, table.rotations[round][i]) + e, b, __funnelshift_l(c, c, 10), d};
    }
  };
};
