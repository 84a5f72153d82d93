// Any bitwise function of three words, as one lop3 instruction. The compiler can use lop3 by itself, but it
// first regroups a long formula, and then needs more instructions.
#pragma once

// The three inputs. Their bits go through all eight cases, so a formula in them gives its own truth table.
constexpr int A = 0b11110000, B = 0b11001100, C = 0b10101010;

// For example, gate<A & ~B & C>(x, y, z) is x & ~y & z.
template <int table>
__device__ unsigned gate(unsigned a, unsigned b, unsigned c) {
  unsigned result = 0;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(table & 0xff));
  return result;
}
