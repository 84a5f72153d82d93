// A *routine* is what the compiler makes of a maths function or a division: some dozens of instructions. Each
// is measured in the multiply-adds of its own precision that would take as long, side by side and one after
// another.
#pragma once

#include <string>
#include <type_traits>

#include "cores.cuh"

template <class Step>
void measure_routine(const std::string& name) {
  using Unit = std::conditional_t<std::is_same_v<typename Step::Value, double>, Fp64, Fp32>;
  static const double unit_interval = interval<Unit>(), unit_latency = latency<Unit>();
  // Each step has one more instruction, which brings the routine's result back into range.
  report(("instructions." + name).c_str(), interval<Step, 4>() / unit_interval - 1);
  report(("depth." + name).c_str(), latency<Step, 8>() / unit_latency - 1);
}

#define ROUTINE(name, T, call) STEP(Routine_##name, T, fraction(lane, chain), (call)*with.tiny + start)

// These have one argument or two, for floats and for doubles.
#define FUNCTIONS(one, two)                                                                                 \
  one(sin) one(cos) one(tan) one(sinpi) one(cospi) one(asin) one(acos) one(atan) one(sinh) one(cosh)        \
      one(tanh) one(exp) one(exp2) one(exp10) one(expm1) one(log) one(log2) one(log10) one(log1p) one(cbrt) \
          one(erf) one(erfc) one(sqrt) two(pow) two(atan2) two(hypot) two(fmod)

#define DEFINE_ONE(name)               \
  ROUTINE(name##f, float, name##f(x)); \
  ROUTINE(name, double, name(x));
#define DEFINE_TWO(name)                      \
  ROUTINE(name##f, float, name##f(x, 1 - x)); \
  ROUTINE(name, double, name(x, 1 - x));
FUNCTIONS(DEFINE_ONE, DEFINE_TWO)

ROUTINE(divf, float, start / x);
ROUTINE(div, double, start / x);
ROUTINE(rcpf, float, 1 / x);
ROUTINE(rcp, double, 1 / x);
STEP(Routine_div32, unsigned, 1000 + lane + chain, 0x12345678u / x + start);
STEP(Routine_div64, unsigned long long, 1000 + lane + chain, 0x123456789abcdefull / x + start);

inline void measure_routines() {
#define MEASURE(name) measure_routine<Routine_##name>(#name);
#define MEASURE_BOTH(name) MEASURE(name##f) MEASURE(name)
  FUNCTIONS(MEASURE_BOTH, MEASURE_BOTH)
  MEASURE_BOTH(div) MEASURE_BOTH(rcp) MEASURE(div32) MEASURE(div64)
}
