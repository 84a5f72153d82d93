// Arithmetic on integers. It wraps around, unless the instruction says .sat.
#include <limits>

#include "elementwise.hpp"
#include "instruction_set.hpp"

namespace ladder::simulator {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// A type that holds any product of two values of T.
template <class T>
using Wider = std::conditional_t<
    sizeof(T) == 2, std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>,
    std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>,
                       std::conditional_t<std::is_signed_v<T>, Int128, Uint128>>>;

template <class T>
T high_half_of_product(T a, T b) {
  return static_cast<T>(Wider<T>{a} * b >> (8 * sizeof(T)));
}

int32_t saturate(int64_t value) { return std::clamp<int64_t>(value, INT32_MIN, INT32_MAX); }

// Applies an operation to both halves of an s16x2 or a u16x2.
template <class Operation>
void compute_pairs(Decoder& d, ptx::Type type, Operation operation) {
  compute(d, [operation, is_signed = type.is_signed()](uint32_t a, uint32_t b) {
    const auto half = [&](uint32_t word, int at) -> int32_t {
      return is_signed ? static_cast<int16_t>(word >> at) : static_cast<uint16_t>(word >> at);
    };
    return (operation(half(a, 0), half(b, 0)) & 0xffffu) | operation(half(a, 16), half(b, 16)) << 16;
  });
}

// Numbers wider than a register are added in steps. With .cc a step sets the carry flag, and addc, subc and
// madc take it in. In a subtraction the flag is a borrow.
void emit_with_carry(Decoder& d, ptx::Type type, Register a, Register b, bool sets_carry) {
  const bool subtracts = d.opcode().starts_with("sub");
  const Register carry_in = d.opcode().ends_with('c') ? d.carry_flag() : d.constant(0, ptx::b32);
  const Register carry_out = sets_carry ? d.carry_flag() : d.temporary(ptx::b32);
  with_word(type, [&]<class T>(T) {
    d.emit([=, result = d.destination<T>(0)](Warp& warp) {
      for_each_lane(warp.active(), [&](unsigned lane) {
        const Uint128 x = warp.read<T>(a)[lane],
                      y = Uint128{warp.read<T>(b)[lane]} + warp.read<bool>(carry_in)[lane];
        const Uint128 total = subtracts ? x - y : x + y;
        warp.set(result, lane, static_cast<T>(total));
        warp.set(carry_out, lane, total >> (8 * sizeof(T)) != 0);
      });
    });
  });
}

void add_or_subtract(Decoder& d) {
  const ptx::Type type = d.take_type();
  const bool subtracts = d.opcode().starts_with("sub"), sets_carry = d.take("cc");
  if (sets_carry || d.opcode().ends_with('c')) {
    const Register a = d.source(d.operand(1), type), b = d.source(d.operand(2), type);
    return emit_with_carry(d, type, a, b, sets_carry);
  }
  if (type.is_pair() && !subtracts) return compute_pairs(d, type, std::plus<>());
  if (type == "s32" && d.take("sat"))
    return compute(d,
                   [subtracts](int32_t a, int32_t b) { return saturate(a + (subtracts ? -int64_t{b} : b)); });
  with_word(type, [&]<class T>(T) {
    subtracts ? compute(d, [](T a, T b) { return a - b; }) : compute(d, [](T a, T b) { return a + b; });
  });
}

void multiply(Decoder& d) {
  const std::string_view part = d.take_one({"lo", "hi", "wide"});
  const ptx::Type type = d.take_type();
  if (part == "lo") return with_word(type, [&]<class T>(T) { compute(d, [](T a, T b) { return a * b; }); });
  if (part == "hi")
    return with_integer(d, type,
                        [&]<class T>(T) { compute(d, [](T a, T b) { return high_half_of_product(a, b); }); });
  with_type<int16_t, uint16_t, int32_t, uint32_t>(
      d, type, [&]<class T>(T) { compute(d, [](T a, T b) -> Wider<T> { return Wider<T>{a} * b; }); });
}

void multiply_add_with_carry(Decoder& d, ptx::Type type, bool is_high, bool sets_carry) {
  with_type<int32_t, uint32_t, int64_t, uint64_t>(d, type, [&]<class T>(T) {
    const Register product = d.temporary(type);
    d.emit(elementwise([is_high](T a, T b) -> T { return is_high ? high_half_of_product(a, b) : a * b; },
                       product, {d.source<T>(1), d.source<T>(2)}));
    emit_with_carry(d, type, product, d.source<T>(3), sets_carry);
  });
}

void multiply_add(Decoder& d) {
  const std::string_view part = d.take_one({"lo", "hi", "wide"});
  const ptx::Type type = d.take_type();
  if (const bool sets_carry = d.take("cc"); sets_carry || d.opcode() == "madc")
    return multiply_add_with_carry(d, type, part == "hi", sets_carry);
  if (part == "lo")
    return with_word(type, [&]<class T>(T) { compute(d, [](T a, T b, T c) { return a * b + c; }); });
  if (part == "hi" && type == "s32" && d.take("sat"))
    return compute(
        d, [](int32_t a, int32_t b, int32_t c) { return saturate(int64_t{high_half_of_product(a, b)} + c); });
  if (part == "hi")
    return with_integer(d, type, [&]<class T>(T) {
      compute(d, [](T a, T b, T c) -> T { return high_half_of_product(a, b) + c; });
    });
  with_type<int16_t, uint16_t, int32_t, uint32_t>(d, type, [&]<class T>(T) {
    compute(d, [](T a, T b, Wider<T> c) -> Wider<T> { return Wider<T>{a} * b + c; });
  });
}

// The factors are the low 24 bits. Of their 48-bit product, .hi keeps the top 32.
void multiply_24(Decoder& d) {
  const int shift = d.take_one({"lo", "hi"}) == "hi" ? 16 : 0;
  const bool is_signed = d.take_type().is_signed(), saturates = d.take("sat");
  const Register a = d.source<int32_t>(1), b = d.source<int32_t>(2);
  const Register addend = d.opcode() == "mad24" ? d.source<int32_t>(3) : d.constant(0, ptx::b32);
  const auto operation = [=](int32_t x, int32_t y, int32_t z) {
    const auto low_24 = [&](int32_t value) -> int64_t {
      return is_signed ? value << 8 >> 8 : value & 0xffffff;
    };
    const int64_t sum = int64_t{static_cast<int32_t>(low_24(x) * low_24(y) >> shift)} + z;
    return saturates ? saturate(sum) : static_cast<int32_t>(sum);
  };
  d.emit(elementwise(operation, d.destination<int32_t>(0), {a, b, addend}));
}

// A GPU does not trap on a zero divisor. It gives all ones.
void divide_integers(Decoder& d) {
  with_integer(d, d.take_type(), [&]<class T>(T) {
    const auto quotient = [](T a, T b) -> T {
      const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
      // The host has no vector instruction that divides integers, but doubles are exact for 32 bits.
      using Exact = std::conditional_t<sizeof(T) == 8, T, double>;
      const T rounded = static_cast<Exact>(a) / static_cast<Exact>((b == 0) | negates ? T{1} : b);
      return negates ? -rounded : rounded;
    };
    const auto ones_if_zero = [](T b) -> T { return -T{b == 0}; };
    if (d.opcode() == "rem")
      compute(d, [=](T a, T b) -> T { return (a - quotient(a, b) * b) | ones_if_zero(b); });
    else
      compute(d, [=](T a, T b) -> T { return quotient(a, b) | ones_if_zero(b); });
  });
}

void minimum_or_maximum(Decoder& d) {
  const ptx::Type type = d.take_type();
  const bool is_minimum = d.opcode() == "min", is_rectified = d.take("relu");
  const auto choose = [=]<class T>(T a, T b) {
    const T chosen = is_minimum ? std::min(a, b) : std::max(a, b);
    return std::max(chosen, is_rectified ? T{0} : std::numeric_limits<T>::min());
  };
  if (type.is_pair()) return compute_pairs(d, type, choose);
  with_integer(d, type, [&]<class T>(T) {
    if (is_rectified) return compute(d, [choose](T a, T b) { return choose(a, b); });
    is_minimum ? compute(d, [](T a, T b) { return a < b ? a : b; })
               : compute(d, [](T a, T b) { return a < b ? b : a; });
  });
}

void negate(Decoder& d) {
  with_word(d.take_type(), [&]<class T>(T) { compute(d, [](T a) { return 0 - a; }); });
}

void absolute(Decoder& d) {
  with_type<int16_t, int32_t, int64_t>(
      d, d.take_type(), [&]<class T>(T) { compute(d, [](T a) -> T { return a < 0 ? -a : a; }); });
}

void add_absolute_difference(Decoder& d) {
  with_integer(d, d.take_type(), [&]<class T>(T) {
    compute(d, [](T a, T b, T c) -> T { return c + (a < b ? b - a : a - b); });
  });
}

// dp4a multiplies four bytes by four bytes. dp2a multiplies two halves by the two low or high bytes.
void dot_product(Decoder& d) {
  const int terms = d.opcode() == "dp4a" ? 4 : 2;
  const int first_byte = terms == 2 && d.take_one({"lo", "hi"}) == "hi" ? 2 : 0;
  const bool is_a_signed = d.take_type().is_signed(), is_b_signed = d.take_type().is_signed();
  compute(d, [=](uint32_t a, uint32_t b, uint32_t sum) {
    const auto field = [](uint32_t word, int index, int bits, bool is_signed) {
      const uint32_t at_top = word << (32 - bits * (index + 1));
      return is_signed ? static_cast<uint32_t>(static_cast<int32_t>(at_top) >> (32 - bits))
                       : at_top >> (32 - bits);
    };
    for (int i = 0; i < terms; ++i)
      sum += field(a, i, 32 / terms, is_a_signed) * field(b, first_byte + i, 8, is_b_signed);
    return sum;
  });
}

}  // namespace

void add_integer_arithmetic(InstructionSet& set) {
  set.integer.insert({{"add", add_or_subtract},
                      {"addc", add_or_subtract},
                      {"sub", add_or_subtract},
                      {"subc", add_or_subtract},
                      {"mul", multiply},
                      {"mad", multiply_add},
                      {"madc", multiply_add},
                      {"mul24", multiply_24},
                      {"mad24", multiply_24},
                      {"div", divide_integers},
                      {"rem", divide_integers},
                      {"min", minimum_or_maximum},
                      {"max", minimum_or_maximum},
                      {"neg", negate},
                      {"abs", absolute},
                      {"sad", add_absolute_difference},
                      {"dp4a", dot_product},
                      {"dp2a", dot_product}});
}

}  // namespace ladder::simulator
