// SIMD intrinsics, which work on two 16-bit or four 8-bit elements of a word, and Hopper's DPX functions.
#pragma once

#include <ladder/simulator/device/host_maths.hpp>

namespace ladder::simulator {

template <class Element>
LADDER_HOST_DEVICE int element_of(unsigned word, int index) {
  return static_cast<Element>(word >> 8 * sizeof(Element) * index);
}

template <class Element>
LADDER_HOST_DEVICE unsigned placed_in_word(int value, int index) {
  return (value & ((1u << 8 * sizeof(Element)) - 1)) << 8 * sizeof(Element) * index;
}

template <class Element>
LADDER_HOST_DEVICE int saturated(int value) {
  constexpr int count = 1 << 8 * sizeof(Element), least = static_cast<Element>(-1) < 0 ? -count / 2 : 0;
  return max(least, min(value, least + count - 1));
}

}  // namespace ladder::simulator

// `value` is an expression in x and y, which are the two words' elements of type Element.
#define LADDER_SIMD(name, Type, value)                                \
  LADDER_DEVICE unsigned name(unsigned a, unsigned b) {               \
    using Element = Type;                                             \
    unsigned result = 0;                                              \
    for (int i = 0; i < 4 / sizeof(Element); ++i) {                   \
      const int x = ladder::simulator::element_of<Element>(a, i),     \
                y = ladder::simulator::element_of<Element>(b, i);     \
      result |= ladder::simulator::placed_in_word<Element>(value, i); \
    }                                                                 \
    return result;                                                    \
  }
#define LADDER_SIMD_SIGNED(name, value) \
  LADDER_SIMD(name##2, short, value) LADDER_SIMD(name##4, signed char, value)
#define LADDER_SIMD_UNSIGNED(name, value) \
  LADDER_SIMD(name##2, unsigned short, value) LADDER_SIMD(name##4, unsigned char, value)
#define LADDER_SIMD_BOTH(name, value) LADDER_SIMD_SIGNED(name##s, value) LADDER_SIMD_UNSIGNED(name##u, value)

LADDER_SIMD_UNSIGNED(__vadd, x + y)
LADDER_SIMD_UNSIGNED(__vsub, x - y)
LADDER_SIMD_SIGNED(__vaddss, ladder::simulator::saturated<Element>(x + y))
LADDER_SIMD_SIGNED(__vsubss, ladder::simulator::saturated<Element>(x - y))
LADDER_SIMD_UNSIGNED(__vaddus, ladder::simulator::saturated<Element>(x + y))
LADDER_SIMD_UNSIGNED(__vsubus, ladder::simulator::saturated<Element>(x - y))
LADDER_SIMD_UNSIGNED(__vhaddu, (x + y) >> 1)
LADDER_SIMD_BOTH(__vavg, (x + y + (x + y >= 0)) >> 1)
LADDER_SIMD_BOTH(__vabsdiff, abs(x - y))
LADDER_SIMD_BOTH(__vmin, min(x, y))
LADDER_SIMD_BOTH(__vmax, max(x, y))
LADDER_SIMD_UNSIGNED(__vseteq, x == y)
LADDER_SIMD_UNSIGNED(__vsetne, x != y)
LADDER_SIMD_BOTH(__vsetlt, x < y)
LADDER_SIMD_BOTH(__vsetle, x <= y)
LADDER_SIMD_BOTH(__vsetgt, x > y)
LADDER_SIMD_BOTH(__vsetge, x >= y)

// A comparison's mask is its 0 or 1 times an element of all ones.
#define LADDER_SIMD_MASK(test, n, ones) \
  LADDER_DEVICE unsigned __vcmp##test##n(unsigned a, unsigned b) { return __vset##test##n(a, b) * ones; }
#define LADDER_SIMD_DERIVED(n, ones, sum_of_elements)                                      \
  LADDER_SIMD_MASK(eq, n, ones)                                                            \
  LADDER_SIMD_MASK(ne, n, ones)                                                            \
  LADDER_SIMD_MASK(lts, n, ones)                                                           \
  LADDER_SIMD_MASK(ltu, n, ones)                                                           \
  LADDER_SIMD_MASK(les, n, ones)                                                           \
  LADDER_SIMD_MASK(leu, n, ones)                                                           \
  LADDER_SIMD_MASK(gts, n, ones)                                                           \
  LADDER_SIMD_MASK(gtu, n, ones)                                                           \
  LADDER_SIMD_MASK(ges, n, ones)                                                           \
  LADDER_SIMD_MASK(geu, n, ones)                                                           \
  LADDER_DEVICE unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); }                 \
  LADDER_DEVICE unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); }             \
  LADDER_DEVICE unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); }            \
  LADDER_DEVICE unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); } \
  LADDER_DEVICE unsigned __vsads##n(unsigned a, unsigned b) {                              \
    const unsigned d = __vabsdiffs##n(a, b);                                               \
    return sum_of_elements;                                                                \
  }                                                                                        \
  LADDER_DEVICE unsigned __vsadu##n(unsigned a, unsigned b) {                              \
    const unsigned d = __vabsdiffu##n(a, b);                                               \
    return sum_of_elements;                                                                \
  }
LADDER_SIMD_DERIVED(2, 0xffffu, (d & 0xffff) + (d >> 16))
LADDER_SIMD_DERIVED(4, 0xffu, (d & 0xff) + (d >> 8 & 0xff) + (d >> 16 & 0xff) + (d >> 24))

// DPX: the least or greatest of three, or of a sum and a third value. The _relu forms are never negative.
#define LADDER_DPX(which, type, T, pick, add)                                          \
  LADDER_DEVICE T __vi##which##3_##type(T a, T b, T c) { return pick(pick(a, b), c); } \
  LADDER_DEVICE T __viadd##which##_##type(T a, T b, T c) { return pick(static_cast<T>(add), c); }
#define LADDER_DPX_RELU(which, type, T, pick, greatest)                                                    \
  LADDER_DEVICE T __vi##which##_##type##_relu(T a, T b) { return greatest(pick(a, b), 0); }                \
  LADDER_DEVICE T __vi##which##3_##type##_relu(T a, T b, T c) { return greatest(pick(pick(a, b), c), 0); } \
  LADDER_DEVICE T __viadd##which##_##type##_relu(T a, T b, T c) {                                          \
    return greatest(__viadd##which##_##type(a, b, c), 0);                                                  \
  }
#define LADDER_DPX_FAMILY(which, test)                                                                    \
  LADDER_DPX(which, s32, int, which, 0u + a + b)                                                          \
  LADDER_DPX(which, u32, unsigned, which, a + b)                                                          \
  LADDER_DPX(which, s16x2, unsigned, __v##which##s2, __vadd2(a, b))                                       \
  LADDER_DPX(which, u16x2, unsigned, __v##which##u2, __vadd2(a, b))                                       \
  LADDER_DPX_RELU(which, s32, int, which, max)                                                            \
  LADDER_DPX_RELU(which, s16x2, unsigned, __v##which##s2, __vmaxs2)                                       \
  LADDER_DEVICE int __vib##which##_s32(int a, int b, bool* first) { return (*first = a test b) ? a : b; } \
  LADDER_DEVICE unsigned __vib##which##_u32(unsigned a, unsigned b, bool* first) {                        \
    return (*first = a test b) ? a : b;                                                                   \
  }                                                                                                       \
  LADDER_DPX_WITH_PREDICATES(__vib##which##_s16x2, __v##which##s2)                                        \
  LADDER_DPX_WITH_PREDICATES(__vib##which##_u16x2, __v##which##u2)
#define LADDER_DPX_WITH_PREDICATES(name, pick)                                             \
  LADDER_DEVICE unsigned name(unsigned a, unsigned b, bool* first_high, bool* first_low) { \
    const unsigned picked = pick(a, b);                                                    \
    *first_high = (picked ^ a) >> 16 == 0;                                                 \
    *first_low = (picked ^ a) << 16 == 0;                                                  \
    return picked;                                                                         \
  }
LADDER_DPX_FAMILY(min, <=)
LADDER_DPX_FAMILY(max, >=)
