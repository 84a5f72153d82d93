// Logic, shifts, and the instructions on fields of bits.
#include "elementwise.hpp"
#include "instruction_set.hpp"

namespace ladder::simulator {
namespace {

template <class T>
constexpr uint32_t width = 8 * sizeof(T);

template <class T>
T low_bits(uint32_t count) {
  return count >= width<T> ? ~T{0} : (T{1} << count) - 1;
}

template <class Use>
void with_32_or_64_bits(Decoder& d, Use use) {
  with_type<int32_t, uint32_t, int64_t, uint64_t>(d, d.take_type(), use);
}

// A predicate is all ones or all zeros, so the same loops serve it.
template <class Operation>
void logic(Decoder& d) {
  const ptx::Type type = d.take_type();
  with_word(type, [&]<class T>(T) {
    d.emit(elementwise([](T a, T b) { return Operation()(a, b); }, d.destination(d.operand(0), type),
                       {d.source(d.operand(1), type), d.source(d.operand(2), type)}));
  });
}

void complement(Decoder& d) {
  const ptx::Type type = d.take_type();
  with_word(type, [&]<class T>(T) {
    d.emit(elementwise([](T a) { return ~a; }, d.destination(d.operand(0), type),
                       {d.source(d.operand(1), type)}));
  });
}

void is_zero(Decoder& d) {
  with_type<uint16_t, uint32_t, uint64_t>(d, d.take_type(),
                                          [&]<class T>(T) { compute(d, [](T a) -> T { return a == 0; }); });
}

// The last operand is a truth table, with a bit for each of the eight combinations of a, b and c.
void three_input_logic(Decoder& d) {
  d.take_one({"b32"});
  compute(d, [table = static_cast<uint32_t>(d.literal(4))](uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result = 0;
#pragma GCC unroll 8
    for (unsigned row = 0; row < 8; ++row)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) & (0 - (table >> row & 1));
    return result;
  });
}

// Unlike a CPU, a GPU does not take the count modulo the width. A long shift moves every bit out.
void shift_left(Decoder& d) {
  with_word(d.take_type(), [&]<class T>(T) {
    compute(d, [](T a, uint32_t count) -> T {
      return a << T{count % width<T>} & (count < width<T> ? ~T{0} : 0);
    });
  });
}

void shift_right(Decoder& d) {
  with_integer(d, d.take_type(), [&]<class T>(T) {
    compute(d, [](T a, uint32_t count) -> T {
      const T shifted = a >> std::min(count, width<T> - 1);
      return std::is_signed_v<T> || count < width<T> ? shifted : 0;
    });
  });
}

// With .clamp a count stops at 32, and with .wrap it is taken modulo 32.
auto take_count_rule(Decoder& d) {
  const uint32_t count_mask = d.take_one({"clamp", "wrap"}) == "clamp" ? ~0u : 31;
  return [count_mask](uint32_t count) { return std::min(count & count_mask, 32u); };
}

void funnel_shift(Decoder& d) {
  d.take_one({"b32"});
  const bool is_left = d.take_one({"l", "r"}) == "l";
  // Everything stays within 32 bits, and each shift below 32, so that the loop becomes vector instructions.
  compute(d,
          [left = to_word(is_left), limit = take_count_rule(d)](uint32_t low, uint32_t high,
                                                                uint32_t count) -> uint32_t {
            const uint32_t right = ((32 - limit(count)) & left) | (limit(count) & ~left);
            const uint32_t joined = low >> (right & 31) | high << 1 << (~right & 31);
            return right == 32 ? high : joined;
          });
}

void bit_mask(Decoder& d) {
  d.take_one({"b32"});
  compute(d, [limit = take_count_rule(d)](uint32_t start, uint32_t count) {
    return low_bits<uint32_t>(limit(start) + limit(count)) & ~low_bits<uint32_t>(limit(start));
  });
}

template <class T>
T extract(T value, uint32_t start, uint32_t count) {
  using Bits = std::make_unsigned_t<T>;
  if (count == 0) return 0;
  const Bits mask = low_bits<Bits>(std::min(count, width<T> - std::min(start, width<T>)));
  const Bits field = static_cast<Bits>(value) >> (start % width<T>)&mask;
  const bool is_negative =
      std::is_signed_v<T> && (value >> std::min(start + count - 1, width<T> - 1) & 1) != 0;
  return is_negative ? field | ~mask : field;
}

void extend(Decoder& d) {
  with_type<int32_t, uint32_t>(d, d.take_type(), [&]<class T>(T) {
    compute(d, [limit = take_count_rule(d)](T a, uint32_t count) { return extract(a, 0, limit(count)); });
  });
}

// The instructions on 32 bits read only the low byte of a position or a length.
template <class T>
uint32_t field_operand(uint32_t value) {
  return sizeof(T) == 8 ? std::min(value, 0xffu) : value & 0xff;
}

void extract_field(Decoder& d) {
  with_32_or_64_bits(d, [&]<class T>(T) {
    compute(d, [](T a, uint32_t start, uint32_t count) {
      return extract(a, field_operand<T>(start), field_operand<T>(count));
    });
  });
}

void insert_field(Decoder& d) {
  with_word(d.take_type(), [&]<class T>(T) {
    compute(d, [](T field, T base, uint32_t start, uint32_t count) {
      start = field_operand<T>(start);
      const T mask = low_bits<T>(start + field_operand<T>(count)) & ~low_bits<T>(start);
      return (base & ~mask) | (field << (start % width<T>)&mask);
    });
  });
}

void count_ones(Decoder& d) {
  with_word(d.take_type(), [&]<class T>(T) { compute(d, [](T a) -> uint32_t { return std::popcount(a); }); });
}

void count_leading_zeros(Decoder& d) {
  with_word(d.take_type(),
            [&]<class T>(T) { compute(d, [](T a) -> uint32_t { return std::countl_zero(a); }); });
}

// It swaps the halves, then the quarters of each half, and so on.
void reverse_bits(Decoder& d) {
  with_word(d.take_type(), [&]<class T>(T) {
    compute(d, [](T a) {
      T lower = ~T{0};
      for (unsigned step = width<T> / 2; step != 0; step /= 2) {
        lower ^= lower << step;
        a = (a >> step & lower) | (a << step & ~lower);
      }
      return a;
    });
  });
}

// It finds the highest bit that differs from the sign.
void find_leading_bit(Decoder& d) {
  with_32_or_64_bits(d, [&]<class T>(T) {
    compute(d, [from_top = d.take("shiftamt")](T a) -> uint32_t {
      const std::make_unsigned_t<T> bits = std::cmp_less(a, 0) ? ~a : a;
      if (bits == 0) return ~0u;
      return from_top ? std::countl_zero(bits) : std::bit_width(bits) - 1;
    });
  });
}

void find_nth_one(Decoder& d) {
  d.take_one({"b32"});
  compute(d, [](uint32_t mask, uint32_t base, int32_t nth) {
    if (nth == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0u;
    const int32_t step = nth < 0 ? -1 : 1;
    for (uint32_t at = base; at < 32; at += step) {
      if ((mask >> at & 1) == 0) continue;
      nth -= step;
      if (nth == 0) return at;
    }
    return ~0u;
  });
}

// Each of the selector's four digits picks one of the eight bytes of b and a. If its top bit is set, the
// byte's sign fills the place. A mode replaces the selector by one of four.
void permute_bytes(Decoder& d) {
  static constexpr std::pair<std::string_view, uint64_t> modes[] = {
      {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670}, {"rc8", 0x3333'2222'1111'0000},
      {"ecl", 0x3333'3222'3211'3210}, {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
  d.take_one({"b32"});
  uint64_t selectors = 0;
  for (const auto& [name, four_selectors] : modes)
    if (d.take(name)) selectors = four_selectors;
  compute(d, [selectors](uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t selector = selectors == 0 ? c : static_cast<uint32_t>(selectors >> (c % 4 * 16));
    uint32_t result = 0;
#pragma GCC unroll 4
    for (unsigned place = 0; place < 4; ++place) {
      const uint32_t digit = selector >> (4 * place), byte = (digit & 4 ? b : a) >> (digit % 4 * 8) & 0xff;
      result |= (digit & 8 ? (byte >> 7) * 0xff : byte) << (8 * place);
    }
    return result;
  });
}

}  // namespace

void add_bit_operations(InstructionSet& set) {
  set.integer.insert({{"and", logic<std::bit_and<>>},
                      {"or", logic<std::bit_or<>>},
                      {"xor", logic<std::bit_xor<>>},
                      {"not", complement},
                      {"cnot", is_zero},
                      {"lop3", three_input_logic},
                      {"shl", shift_left},
                      {"shr", shift_right},
                      {"shf", funnel_shift},
                      {"bmsk", bit_mask},
                      {"szext", extend},
                      {"bfe", extract_field},
                      {"bfi", insert_field},
                      {"popc", count_ones},
                      {"clz", count_leading_zeros},
                      {"brev", reverse_bits},
                      {"bfind", find_leading_bit},
                      {"fns", find_nth_one},
                      {"prmt", permute_bytes}});
}

}  // namespace ladder::simulator
