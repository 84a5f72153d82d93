// The instructions that compare, and those that select by the outcome.
#include "elementwise.hpp"
#include "floating_point.hpp"
#include "instruction_set.hpp"

namespace ladder::simulator {
namespace {

// Two values are in one of four relations, and a test accepts some of them. Each field is all ones or all
// zeros.
struct Test {
  uint32_t less, equal, greater, unordered;

  template <class T>
  uint32_t operator()(T a, T b) const {
    const uint32_t ordered = (to_word(a < b) & less) | (to_word(a == b) & equal) | (to_word(a > b) & greater);
    if constexpr (std::is_floating_point_v<T>)
      return ordered | (to_word(__builtin_isunordered(a, b) != 0) & unordered);
    return ordered;
  }
};

Test take_test(Decoder& d) {
  static constexpr std::pair<std::string_view, std::string_view> tests[] = {
      {"eq", "="},   {"ne", "<>"},   {"lt", "<"},   {"le", "<="},   {"gt", ">"},    {"ge", ">="},
      {"lo", "<"},   {"ls", "<="},   {"hi", ">"},   {"hs", ">="},   {"num", "<=>"}, {"nan", "?"},
      {"equ", "=?"}, {"neu", "<>?"}, {"ltu", "<?"}, {"leu", "<=?"}, {"gtu", ">?"},  {"geu", ">=?"}};
  for (const auto& [name, relations] : tests) {
    const auto accepts = [signs = relations](char sign) {
      return to_word(signs.find(sign) != std::string_view::npos);
    };
    if (d.take(name)) return {accepts('<'), accepts('='), accepts('>'), accepts('?')};
  }
  d.refuse("it needs a comparison such as .lt");
}

// It compares operands 1 and 2, and may combine the outcome with the predicate in operand 3.
class Comparison {
 public:
  Comparison(Decoder& decoder, ptx::Type type)
      : d(decoder),
        type_(type),
        test_(take_test(d)),
        logic_(d.take_any({"and", "or", "xor"})),
        flushes_(d.take("ftz")),
        a_(d.source(d.operand(1), type)),
        b_(d.source(d.operand(2), type)) {}

  // There is a second outcome: that of a pair's high half, or else the opposite of the first.
  void emit(Register result, bool is_second) {
    const Register outcome = logic_.empty() ? result : d.temporary(ptx::pred);
    if (is_second && !type_.is_pair())
      compare({~test_.less, ~test_.equal, ~test_.greater, ~test_.unordered}, outcome, 0);
    else
      compare(test_, outcome, is_second ? 16 : 0);
    if (logic_.empty()) return;
    const auto combine = [if_both = to_word(logic_ != "xor"), if_only_one = to_word(logic_ != "and")](
                             uint32_t p, uint32_t q) { return (p & q & if_both) | ((p ^ q) & if_only_one); };
    d.emit(elementwise(combine, result, {outcome, d.source<bool>(3)}));
  }

 private:
  void compare(Test test, Register outcome, unsigned shift) {
    Register a = a_, b = b_;
    const bool is_widened = type_.is_float() && type_ != "f64" && (type_ != "f32" || flushes_);
    if (is_widened) {
      for (Register* value : {&a, &b}) {
        const Register bits = std::exchange(*value, d.temporary(ptx::b64));
        d.emit(unpack(format_of(d, type_), shift, *value, bits));
        if (flushes_) d.emit(flush_below_normal(format_of(d, type_), *value));
      }
    }
    with_type<int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>(
        d, is_widened ? type_of<double> : type_, [&]<class T>(T) {
          d.emit(elementwise([test](T x, T y) { return test(x, y); }, outcome, {a, b}));
        });
  }

  Decoder& d;
  ptx::Type type_;
  Test test_;
  std::string_view logic_;
  bool flushes_;
  Register a_, b_;
};

void set_predicate(Decoder& d) {
  Comparison comparison(d, d.take_type());
  if (d.operand(0).kind != ptx::Operand::Kind::pair) return comparison.emit(d.destination<bool>(0), false);
  // The first result goes through a temporary, because its register may be the operand that the second still
  // needs.
  const std::vector<Register> results = d.destinations(d.operand(0), 2, ptx::pred);
  const Register first = d.temporary(ptx::pred);
  comparison.emit(first, false);
  comparison.emit(results[1], true);
  d.emit(elementwise([](uint32_t a) { return a; }, results[0], {first}));
}

// `set` gives 1.0 in a floating-point type, and all ones in an integer.
void set_number(Decoder& d) {
  const ptx::Type to = d.take_type(), from = d.take_type();
  Comparison comparison(d, from);
  const Register low = d.temporary(ptx::pred),
                 high = from.is_pair() ? d.temporary(ptx::pred) : d.constant(0, ptx::pred);
  comparison.emit(low, false);
  if (from.is_pair()) comparison.emit(high, true);
  const uint32_t one = to.is_float() ? format_of(d, to).encode(1) : from.is_pair() ? 0xffff : all_lanes;
  d.emit(elementwise([one](uint32_t p, uint32_t q) { return (p & one) | (q & one) << 16; },
                     d.destination<uint32_t>(0), {low, high}));
}

void emit_selection(Decoder& d, ptx::Type type, Register condition) {
  with_word(type, [&]<class T>(T) {
    d.emit(elementwise([](T a, T b, uint32_t c) { return c != 0 ? a : b; }, d.destination(d.operand(0), type),
                       {d.source(d.operand(1), type), d.source(d.operand(2), type), condition}));
  });
}

void select_by_predicate(Decoder& d) { emit_selection(d, d.take_type(), d.source<bool>(3)); }

void select_by_sign(Decoder& d) {
  const ptx::Type type = d.take_type();
  const Register condition = d.temporary(ptx::pred);
  if (d.take_one({"s32", "f32"}) == "s32")
    d.emit(elementwise([](int32_t c) { return c >= 0; }, condition, {d.source<int32_t>(3)}));
  else
    d.emit(elementwise([flushes = d.take("ftz")](float c) { return (flushes ? flush_subnormal(c) : c) >= 0; },
                       condition, {d.source<float>(3)}));
  emit_selection(d, type, condition);
}

}  // namespace

void add_comparisons(InstructionSet& set) {
  set.any.insert({{"setp", set_predicate},
                  {"set", set_number},
                  {"selp", select_by_predicate},
                  {"slct", select_by_sign}});
}

}  // namespace ladder::simulator
