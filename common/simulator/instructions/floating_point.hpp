// What the floating-point instructions share: the formats, rounding, and the rules for special values.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "machine/decoder.hpp"

namespace ladder::simulator {

enum class Rounding : uint8_t { nearest_even, toward_zero, down, up, nearest_away };

inline Rounding take_rounding(Decoder& d) {
  const std::string_view name = d.take_any({"rn", "rz", "rm", "rp", "rna"});
  using enum Rounding;
  return name == "rz"    ? toward_zero
         : name == "rm"  ? down
         : name == "rp"  ? up
         : name == "rna" ? nearest_away
                         : nearest_even;
}

// A binary format that is no wider than a float. Its functions have no branches, so that loops over lanes
// vectorise.
struct FloatFormat {
  uint32_t exponent_bits, fraction_bits;
  uint32_t largest;  // the bits of the largest finite number

  constexpr uint32_t sign_bit() const { return 1u << (exponent_bits + fraction_bits); }
  constexpr int32_t bias() const { return (1 << (exponent_bits - 1)) - 1; }

  // Moved into a float's place, the bits have the right digits and too small an exponent.
  float decode(uint32_t bits) const {
    const uint32_t magnitude = bits & (sign_bit() - 1), aligned = magnitude << (23 - fraction_bits);
    const float finite =
        from_word<float>(aligned) * from_word<float>(static_cast<uint32_t>(254 - bias()) << 23);
    const uint32_t value = magnitude > largest ? aligned | 0x7f800000 : __builtin_bit_cast(uint32_t, finite);
    return from_word<float>(value | (bits & sign_bit() ? 0x80000000 : 0));
  }

  uint32_t encode(double value, Rounding rounding = Rounding::nearest_even) const {
    constexpr int64_t hidden_bit = int64_t{1} << 52;
    const int64_t raw = __builtin_bit_cast(int64_t, value), magnitude = raw & INT64_MAX;
    const int64_t exponent = (magnitude >> 52) - 1023 + bias();
    const uint64_t significand = (magnitude & (hidden_bit - 1)) | (magnitude != 0 ? hidden_bit : 0);
    const uint64_t dropped = std::min<int64_t>(52 - fraction_bits + std::max<int64_t>(1 - exponent, 0), 62);

    // Adding this much before the low bits are dropped rounds as asked. A carry runs on into the exponent.
    const uint64_t below_one = ~uint64_t{0} >> (64 - dropped), is_odd = significand >> dropped & 1;
    const int64_t is_nearest =
        rounding == Rounding::nearest_even || rounding == Rounding::nearest_away ? -1 : 0;
    const int64_t is_outward = (raw < 0 ? -1 : 0) == (rounding == Rounding::down ? -1
                                                      : rounding == Rounding::up ? 0
                                                                                 : 1)
                                   ? -1
                                   : 0;
    const uint64_t tie = is_odd | (rounding == Rounding::nearest_away ? 1 : 0);
    const uint64_t increment = ((below_one / 2 + tie) & is_nearest) | (below_one & is_outward);
    const int64_t rounded =
        (std::max<int64_t>(exponent - 1, 0) << fraction_bits) + ((significand + increment) >> dropped);

    constexpr int64_t infinity = int64_t{0x7ff} << 52;
    const int64_t limit = int64_t{largest} - (is_nearest | is_outward | (magnitude == infinity ? -1 : 0));
    const int64_t result = std::min(rounded, limit) | (raw < 0 ? int64_t{sign_bit()} : 0);
    return static_cast<uint32_t>(magnitude > infinity ? sign_bit() - 1 : result);
  }
};

constexpr FloatFormat f32_format{8, 23, 0x7f7fffff}, tf32_format{8, 10, 0x3fbff};
constexpr FloatFormat f16_format{5, 10, 0x7bff}, bf16_format{8, 7, 0x7f7f};
constexpr FloatFormat e4m3_format{4, 3, 0x7e}, e5m2_format{5, 2, 0x7b};

// For a pair such as f16x2, this is the format of each half.
inline FloatFormat format_of(const Decoder& d, ptx::Type type) {
  if (type.name.starts_with("f16")) return f16_format;
  if (type.name.starts_with("bf16")) return bf16_format;
  if (type.name.starts_with("e4m3")) return e4m3_format;
  if (type.name.starts_with("e5m2")) return e5m2_format;
  if (type == "tf32") return tf32_format;
  if (type != "f32") d.refuse();
  return f32_format;
}

// Instructions on narrow formats are made of these steps, which work on registers of doubles.
Action unpack(FloatFormat format, unsigned shift, Register value, Register bits);
Action flush_below_normal(FloatFormat format, Register value);
Action round_to(FloatFormat format, Rounding rounding, Register bits, Register value);
Action pack_pair(unsigned bits_each, Register pair, Register low, Register high);

template <class T>
T flush_subnormal(T value) {
  return std::abs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
}

// With .sat a result is held to [0, 1], and a NaN becomes 0.
template <class T>
T clamp_to_unit(T value) {
  return value > 0 ? std::min(value, T{1}) : T{0};
}

// With .relu a negative result becomes 0, and a NaN stays.
template <class T>
T rectify(T value) {
  return value <= 0 ? T{0} : value;
}

// This is min or max. A NaN loses unless the instruction says .NaN, and -0 is below +0.
struct Extremum {
  explicit Extremum(Decoder& d)
      : is_minimum(d.opcode() == "min"),
        keeps_nan(d.take("NaN")),
        uses_magnitudes(d.take("xorsign") && d.take("abs")) {}

  // It selects with masks of bits, because a loop over the lanes would not vectorise with branches.
  template <class T>
  T operator()(T a, T b) const {
    using Bits = std::make_signed_t<Word<T>>;
    constexpr Bits magnitude = std::numeric_limits<Bits>::max();
    const auto mask = [](bool is_set) { return -Bits{is_set}; };
    const auto select = [](Bits by, Bits yes, Bits no) { return (yes & by) | (no & ~by); };
    // As signed integers these are in the order of the numbers.
    const auto sortable = [&](Bits bits) { return bits ^ (mask(bits < 0) & magnitude); };

    const Bits x = __builtin_bit_cast(Bits, a), y = __builtin_bit_cast(Bits, b);
    // With .xorsign.abs the signs are not compared, and the result's is their exclusive or.
    const Bits compared = magnitude | ~mask(uses_magnitudes);
    Bits takes_a = mask(sortable(x & compared) < sortable(y & compared)) ^ ~mask(is_minimum);
    takes_a = select(mask(b != b), ~mask(keeps_nan), takes_a);
    takes_a = select(mask(a != a), mask(keeps_nan), takes_a);
    return __builtin_bit_cast(T, select(compared, select(takes_a, x, y), x ^ y));
  }

  bool is_minimum, keeps_nan, uses_magnitudes;
};

}  // namespace ladder::simulator
