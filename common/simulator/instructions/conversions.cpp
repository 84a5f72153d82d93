// cvt. Unless both types are integers, the source becomes a double, is adjusted, and is rounded once to the
// result.
#include "elementwise.hpp"
#include "floating_point.hpp"
#include "instruction_set.hpp"

namespace ladder::simulator {

Action unpack(FloatFormat format, unsigned shift, Register value, Register bits) {
  return elementwise([=](uint32_t word) -> double { return format.decode(word >> shift); }, value, {bits});
}

Action flush_below_normal(FloatFormat format, Register value) {
  const double smallest = format.decode(1u << format.fraction_bits);
  return elementwise([=](double a) { return std::abs(a) < smallest ? std::copysign(0.0, a) : a; }, value,
                     {value});
}

Action round_to(FloatFormat format, Rounding rounding, Register bits, Register value) {
  return elementwise([=](double a) { return format.encode(a, rounding); }, bits, {value});
}

Action pack_pair(unsigned bits_each, Register pair, Register low, Register high) {
  return elementwise([=](uint32_t a, uint32_t b) { return a | b << bits_each; }, pair, {low, high});
}

namespace {

template <class Use>
void with_any_integer(Decoder& d, ptx::Type type, Use use) {
  with_type<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(d, type, use);
}

// The values that an integer type holds.
struct IntegerRange {
  explicit IntegerRange(ptx::Type type)
      : highest(~uint64_t{0} >> (64 - type.bits + (type.is_signed() ? 1 : 0))),
        lowest(type.is_signed() ? ~static_cast<int64_t>(highest) : 0) {}

  template <class T>
  T clamp(T value) const {
    return std::cmp_less(value, lowest) ? lowest : std::cmp_greater(value, highest) ? highest : value;
  }

  uint64_t highest;
  int64_t lowest;
};

void integer_to_integer(Decoder& d, ptx::Type to, ptx::Type from) {
  Register value = d.source(d.operand(1), from);
  const Register result = d.destination(d.operand(0), to);
  with_any_integer(d, from, [&]<class From>(From) {
    if (d.take("sat")) {
      const Register source = std::exchange(value, d.temporary(from));
      d.emit(elementwise([range = IntegerRange(to)](From a) { return range.clamp(a); }, value, {source}));
    }
    d.emit(to.bits == 64 ? elementwise([](From a) { return static_cast<uint64_t>(a); }, result, {value})
                         : elementwise([](From a) { return static_cast<uint32_t>(a); }, result, {value}));
  });
  // The register may be wider than the type, and then the result is extended to fill it.
  if (to.bits < 32)
    with_type<int8_t, uint8_t, int16_t, uint16_t>(
        d, to, [&]<class To>(To) { d.emit(elementwise([](To a) { return a; }, result, {result})); });
}

// A double may not hold a 64-bit integer. If it is to be rounded again, it keeps what it lost as a last bit
// of 1.
template <class T>
double rounded_to_double(T value, Rounding rounding, bool is_final) {
  const bool is_negative = std::cmp_less(value, 0);
  const uint64_t magnitude = is_negative ? 0 - static_cast<uint64_t>(value) : value;
  const int dropped = std::max(static_cast<int>(std::bit_width(magnitude)) - 53, 0);
  if (dropped == 0 || (is_final && rounding == Rounding::nearest_even)) return static_cast<double>(value);
  uint64_t kept = magnitude >> dropped;
  if (kept << dropped != magnitude)
    kept = !is_final ? kept | 1 : kept + (rounding == (is_negative ? Rounding::down : Rounding::up) ? 1 : 0);
  return std::ldexp(is_negative ? -static_cast<double>(kept) : static_cast<double>(kept), dropped);
}

template <class T>
Action round_to_whole(std::string_view rounding, Register result, Register value) {
  if (rounding == "rni") return elementwise([](T a) { return std::nearbyint(a); }, result, {value});
  if (rounding == "rzi") return elementwise([](T a) { return std::trunc(a); }, result, {value});
  if (rounding == "rmi") return elementwise([](T a) { return std::floor(a); }, result, {value});
  return elementwise([](T a) { return std::ceil(a); }, result, {value});
}

class Conversion {
 public:
  Conversion(Decoder& decoder, ptx::Type to, ptx::Type from)
      : d(decoder),
        to_(to),
        from_(from),
        rounding_(take_rounding(d)),
        to_whole_(d.take_any({"rni", "rzi", "rmi", "rpi"})),
        flushes_(d.take("ftz")),
        saturates_(d.take("sat")),
        is_rectified_(d.take("relu")),
        stays_finite_(d.take("satfinite")) {}

  void decode() {
    const Register source = d.source(d.operand(1), from_), result = d.destination(d.operand(0), to_);
    if (Action quick = to_ == "f32" ? directly_to_float(result, source) : nullptr)
      return d.emit(std::move(quick));
    if (to_ == "tf32" && rounding_ == Rounding::nearest_away) return round_to_tf32(result, source);
    if (!to_.is_pair()) return convert(result, source, 0);
    // A pair comes from another pair, or from two floats of which the first gives the high half.
    const Register low = d.temporary(to_), high = d.temporary(to_);
    convert(high, source, from_.is_pair() ? from_.bits / 2 : 0);
    convert(low, from_.is_pair() ? source : d.source(d.operand(2), from_), 0);
    d.emit(pack_pair(to_.bits / 2, result, low, high));
  }

 private:
  // The commonest conversions need no double on the way. For any other, this is empty.
  Action directly_to_float(Register result, Register source) {
    if (!is_plain()) return nullptr;
    if (from_ == "bf16") return elementwise([](uint32_t a) { return a << 16; }, result, {source});
    if (from_ == "f32" && !to_whole_.empty()) return round_to_whole<float>(to_whole_, result, source);
    Action action;
    if (!from_.is_float() && from_.bits <= 32 && rounding_ == Rounding::nearest_even)
      with_type<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>(d, from_, [&]<class From>(From) {
        action = elementwise([](From a) { return static_cast<float>(a); }, result, {source});
      });
    return action;
  }

  // A bfloat16 is a float's upper half, so rounding to it needs no double either.
  void round_to_bf16(Register result, Register source) {
    const auto round = [](uint32_t a) -> uint32_t {
      const bool is_nan = (a & 0x7fffffff) > 0x7f800000;
      return is_nan ? 0x7fff : (a + 0x7fff + (a >> 16 & 1)) >> 16;
    };
    d.emit(elementwise(round, result, {source}));
  }

  bool is_plain() const { return !flushes_ && !saturates_ && !is_rectified_ && !stays_finite_; }

  void convert(Register result, Register source, unsigned shift) {
    if (from_ == "f32" && to_.name.starts_with("bf16") && rounding_ == Rounding::nearest_even && is_plain())
      return round_to_bf16(result, source);
    const Register value = d.temporary(ptx::b64);
    widen(value, source, shift);
    if (flushes_ && from_ == "f32") d.emit(flush_below_normal(f32_format, value));
    if (!to_whole_.empty()) d.emit(round_to_whole<double>(to_whole_, value, value));
    to_.is_float() ? narrow_to_float(result, value) : narrow_to_integer(result, value);
  }

  // A GPU does this one on the bits, with no care for a NaN.
  void round_to_tf32(Register result, Register source) {
    const auto round = [stays_finite = stays_finite_](uint32_t a) {
      constexpr uint32_t unit = 1 << 13, exponent = 0x7f800000;
      const uint32_t rounded = ((a & exponent) == exponent ? a : a + unit / 2) / unit * unit;
      return stays_finite && (rounded & exponent) == exponent ? rounded - unit : rounded;
    };
    d.emit(elementwise(round, result, {source}));
  }

  // A double's NaN keeps its sign and its top digits.
  void keep_nan(Register result, Register value, FloatFormat format) {
    const auto keep = [format](uint32_t converted, uint64_t bits) -> uint32_t {
      const uint32_t quiet = (format.largest + 1) | 1 << (format.fraction_bits - 1),
                     sign = bits >> 63 ? format.sign_bit() : 0;
      return std::isnan(from_word<double>(bits)) ? sign | quiet | bits << 12 >> (64 - format.fraction_bits)
                                                 : converted;
    };
    d.emit(elementwise(keep, result, {result, value}));
  }

  void widen(Register value, Register source, unsigned shift) {
    if (from_ == "f64") return d.emit(elementwise([](uint64_t a) { return a; }, value, {source}));
    if (from_ == "f32") return d.emit(elementwise([](float a) -> double { return a; }, value, {source}));
    if (from_.is_float()) return d.emit(unpack(format_of(d, from_), shift, value, source));
    with_any_integer(d, from_, [&]<class From>(From) {
      d.emit(elementwise(
          [rounding = rounding_, is_final = to_ == "f64"](From a) {
            return sizeof(From) < 8 ? static_cast<double>(a) : rounded_to_double(a, rounding, is_final);
          },
          value, {source}));
    });
  }

  // The result saturates. A NaN gives 0, or only the top bit if either type has 64 bits.
  void narrow_to_integer(Register result, Register value) {
    if (to_whole_.empty()) d.refuse("it needs .rni, .rzi, .rmi or .rpi");
    with_any_integer(d, to_, [&]<class To>(To) {
      using Limits = std::numeric_limits<To>;
      const To for_nan =
          from_.bits == 64 || to_.bits == 64 ? static_cast<To>(uint64_t{1} << (to_.bits - 1)) : 0;
      d.emit(elementwise(
          [for_nan](double a) {
            const bool is_too_high = a >= static_cast<double>(Limits::max());
            const double safe = a > static_cast<double>(Limits::min()) && !is_too_high ? a : Limits::min();
            return a != a ? for_nan : is_too_high ? Limits::max() : static_cast<To>(safe);
          },
          result, {value}));
    });
  }

  void narrow_to_float(Register result, Register value) {
    if (saturates_) d.emit(elementwise([](double a) { return clamp_to_unit(a); }, value, {value}));
    if (is_rectified_) d.emit(elementwise([](double a) { return rectify(a); }, value, {value}));
    if (to_ == "f64") return d.emit(elementwise([](uint64_t a) { return a; }, result, {value}));

    const FloatFormat format = format_of(d, to_);
    if (stays_finite_) {
      const double largest = format.decode(format.largest);
      d.emit(elementwise([largest](double a) { return std::clamp(a, -largest, largest); }, value, {value}));
    }
    if (to_ == "f32" && rounding_ == Rounding::nearest_even)
      d.emit(elementwise([](double a) { return static_cast<float>(a); }, result, {value}));
    else
      d.emit(round_to(format, rounding_, result, value));
    if (flushes_ && to_ == "f32")
      d.emit(elementwise([](float a) { return flush_subnormal(a); }, result, {result}));
    if (from_ == "f64") keep_nan(result, value, format);
    // A tf32 lies in the top bits of a float.
    if (to_ == "tf32") d.emit(elementwise([](uint32_t a) { return a << 13; }, result, {result}));
  }

  Decoder& d;
  ptx::Type to_, from_;
  Rounding rounding_;
  std::string_view to_whole_;
  bool flushes_, saturates_, is_rectified_, stays_finite_;
};

// cvt.pack saturates two integers, and pushes them into the low end of a third.
void saturate_and_pack(Decoder& d) {
  d.take_one({"sat"});
  const ptx::Type to = d.take_type();
  d.take_one({"s32"});
  if (to.bits > 16) d.refuse();
  const Register a = d.source<int32_t>(1), b = d.source<int32_t>(2);
  const Register rest = d.take("b32") ? d.source<uint32_t>(3) : d.constant(0, ptx::b32);
  const auto pack = [range = IntegerRange(to), bits = to.bits](int32_t high, int32_t low, uint32_t above) {
    const uint32_t mask = (1u << bits) - 1;
    return (above << bits | (range.clamp(high) & mask)) << bits | (range.clamp(low) & mask);
  };
  d.emit(elementwise(pack, d.destination<uint32_t>(0), {a, b, rest}));
}

void convert(Decoder& d) {
  if (d.take("pack")) return saturate_and_pack(d);
  const ptx::Type to = d.take_type(), from = d.take_type();
  to.is_float() || from.is_float() ? Conversion(d, to, from).decode() : integer_to_integer(d, to, from);
}

}  // namespace

void add_conversions(InstructionSet& set) { set.any.emplace("cvt", convert); }

}  // namespace ladder::simulator
