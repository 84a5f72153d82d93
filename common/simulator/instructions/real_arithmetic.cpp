// Arithmetic on floats and doubles. The host follows the same IEEE standard, so it gives the same bits. Where
// a GPU only approximates, as in ex2.approx, the simulator gives the nearest value.
#include <cfenv>
#include <numbers>

#include "elementwise.hpp"
#include "floating_point.hpp"
#include "instruction_set.hpp"

namespace ladder::simulator {
namespace {

Action with_rounding(Rounding rounding, Action action) {
  if (rounding == Rounding::nearest_even) return action;
  const int mode = rounding == Rounding::up     ? FE_UPWARD
                   : rounding == Rounding::down ? FE_DOWNWARD
                                                : FE_TOWARDZERO;
  return [mode, action = std::move(action)](Warp& warp) {
    std::fesetround(mode);
    action(warp);
    std::fesetround(FE_TONEAREST);
  };
}

template <class T, size_t>
using Repeated = T;

// The usual instruction has neither .ftz nor .sat, and gets a loop without them.
template <class T, class Operation, size_t... index>
Action real_operation(Decoder& d, Operation operation, std::index_sequence<index...>) {
  const bool flushes = d.take("ftz"), saturates = d.take("sat");
  if (!flushes && !saturates)
    return elementwise(d, [operation](Repeated<T, index>... values) -> T { return operation(values...); });
  // A limit and a mask stand in for the two flags, because the loop would not vectorise with branches.
  const T smallest = flushes ? std::numeric_limits<T>::min() : 0;
  const Word<T> saturated = saturates ? ~Word<T>{0} : 0;
  return elementwise(d, [=](Repeated<T, index>... values) {
    const auto flush = [&](T value) {
      return std::abs(value) < smallest ? std::copysign(T{0}, value) : value;
    };
    T result = flush(operation(flush(values)...));
    // A GPU also flushes what reaches the smallest normal number only because subnormal ones are coarse.
    // A function of the host's library takes no doubles, and is approximate anyway.
    if constexpr (std::is_same_v<T, float> && !std::is_pointer_v<Operation>) {
      const float doubled = static_cast<float>(2 * operation(double{flush(values)}...));
      const float size = std::abs(result) == smallest ? std::abs(doubled) : 2 * smallest;
      result = size < 2 * smallest ? std::copysign(0.0f, result) : result;
    }
    return (to_word(clamp_to_unit(result)) & saturated) | (to_word(result) & ~saturated);
  });
}

template <size_t sources, class Operation>
void compute_real(Decoder& d, Operation operation) {
  d.ignore({"approx", "full"});
  with_type<float, double>(d, d.take_type(), [&]<class T>(T) {
    d.emit(with_rounding(take_rounding(d),
                         real_operation<T>(d, operation, std::make_index_sequence<sources>())));
  });
}

// div.approx multiplies by a reciprocal, which is 0 if the divisor is huge.
void divide(Decoder& d) {
  if (!d.take("approx")) return compute_real<2>(d, std::divides<>());
  compute_real<2>(
      d, []<class T>(T a, T b) { return std::abs(b) > T{0x1p126} ? a * std::copysign(T{0}, b) : a / b; });
}

// The approximate reciprocal of a double reads only its high word.
void reciprocal(Decoder& d) {
  if (!d.take("approx") || !d.take("f64")) return compute_real<1>(d, [](auto a) { return 1 / a; });
  d.take_one({"ftz"});
  compute(d,
          [](uint64_t a) { return flush_subnormal(1 / flush_subnormal(from_word<double>(a >> 32 << 32))); });
}

void fused_multiply_add(Decoder& d) {
  compute_real<3>(d, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
}

// These call the host's library, so nothing is gained by a loop for each.
void call_library(Decoder& d, float (*function)(float)) {
  d.take_one({"approx"});
  d.take_one({"f32"});
  d.emit(real_operation<float>(d, function, std::index_sequence<0>()));
}

// A GPU measures the angle in turns, as a float, and keeps the fraction. So a large angle loses all its
// digits.
double reduced_angle(float radians) {
  const float turns = radians * (std::numbers::inv_pi_v<float> / 2);
  return 2 * std::numbers::pi * (turns == 0 ? turns : turns - std::nearbyint(turns));
}

void copy_sign(Decoder& d) {
  with_word(d.take_type(), [&]<class T>(T) {
    constexpr T sign_bit = ~(~T{0} >> 1);
    compute(d, [](T sign, T magnitude) { return (sign & sign_bit) | (magnitude & ~sign_bit); });
  });
}

void classify(Decoder& d) {
  const std::string_view test =
      d.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const bool normal = test == "normal" || test == "finite" || test == "number";  // PTX counts zero as normal.
  const bool subnormal = test == "subnormal" || test == "finite" || test == "number";
  const bool infinite = test == "infinite" || test == "number", nan = test == "notanumber";
  with_type<float, double>(d, d.take_type(), [&]<class T>(T) {
    compute(d, [=](T a) {
      return std::isnan(a) ? nan : std::isinf(a) ? infinite : flush_subnormal(a) != a ? subnormal : normal;
    });
  });
}

}  // namespace

void add_real_arithmetic(InstructionSet& set) {
  set.real = {
      {"add", [](Decoder& d) { compute_real<2>(d, std::plus<>()); }},
      {"sub", [](Decoder& d) { compute_real<2>(d, std::minus<>()); }},
      {"mul", [](Decoder& d) { compute_real<2>(d, std::multiplies<>()); }},
      {"div", divide},
      {"fma", fused_multiply_add},
      {"mad", fused_multiply_add},
      {"neg", [](Decoder& d) { compute_real<1>(d, std::negate<>()); }},
      {"abs", [](Decoder& d) { compute_real<1>(d, [](auto a) { return std::abs(a); }); }},
      {"min", [](Decoder& d) { compute_real<2>(d, Extremum(d)); }},
      {"max", [](Decoder& d) { compute_real<2>(d, Extremum(d)); }},
      {"rcp", reciprocal},
      {"sqrt", [](Decoder& d) { compute_real<1>(d, [](auto a) { return std::sqrt(a); }); }},
      {"rsqrt", [](Decoder& d) { compute_real<1>(d, [](double a) { return 1 / std::sqrt(a); }); }},
      {"sin",
       [](Decoder& d) { call_library(d, [](float a) -> float { return std::sin(reduced_angle(a)); }); }},
      {"cos",
       [](Decoder& d) { call_library(d, [](float a) -> float { return std::cos(reduced_angle(a)); }); }},
      {"ex2", [](Decoder& d) { call_library(d, exp2f); }},
      {"lg2", [](Decoder& d) { call_library(d, log2f); }},
      {"tanh", [](Decoder& d) { call_library(d, tanhf); }},
      {"copysign", copy_sign},
      {"testp", classify},
  };
}

}  // namespace ladder::simulator
