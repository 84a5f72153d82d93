// math.h on the device. What is an instruction or a few on a GPU is inline. The rest are calls to libdevice's
// names, which the simulator answers.
#pragma once

#include <ladder/simulator/device/keywords.hpp>

namespace ladder::simulator {

template <bool condition, class T>
struct EnableIf {};
template <class T>
struct EnableIf<true, T> {
  using Type = T;
};

template <class T>
constexpr bool is_arithmetic = __is_arithmetic(T);

// C++ computes in double when an argument is an integer, or when floats and doubles are mixed.
template <class Result, class... Arguments>
using IfArithmetic = typename EnableIf<(is_arithmetic<Arguments> && ...), Result>::Type;

}  // namespace ladder::simulator

// clang assumes that any call may hold a barrier, and then neither moves it nor unrolls its loop.
#if __has_attribute(noconvergent)
#define LADDER_LIBDEVICE extern "C" __device__ __attribute__((const, nothrow, noconvergent))
#else
#define LADDER_LIBDEVICE extern "C" __device__ __attribute__((const, nothrow))
#endif

// These define sinf(float), sin(float), sin(double) and sin(int), for example. In Result and in the
// parameters, T is float or double.
#define LADDER_PRECISIONS(name, Result, parameters, of_float, of_double)     \
  LADDER_DEVICE Result(float) name##f parameters(float) { return of_float; } \
  LADDER_DEVICE Result(float) name parameters(float) { return of_float; }    \
  LADDER_DEVICE Result(double) name parameters(double) { return of_double; }

#define LADDER_LIBRARY(name, Result, parameters, arguments)        \
  LADDER_LIBDEVICE Result(float) __nv_##name##f parameters(float); \
  LADDER_LIBDEVICE Result(double) __nv_##name parameters(double);  \
  LADDER_PRECISIONS(name, Result, parameters, __nv_##name##f arguments, __nv_##name arguments)

#define LADDER_PROMOTE_1(name, Result)                                         \
  template <class TypeX>                                                       \
  LADDER_DEVICE ladder::simulator::IfArithmetic<Result, TypeX> name(TypeX x) { \
    return name(static_cast<double>(x));                                       \
  }
#define LADDER_PROMOTE_2(name, Result)                                                         \
  template <class TypeX, class TypeY>                                                          \
  LADDER_DEVICE ladder::simulator::IfArithmetic<Result, TypeX, TypeY> name(TypeX x, TypeY y) { \
    return name(static_cast<double>(x), static_cast<double>(y));                               \
  }

// These are the results and the parameter lists, for T of float or double.
#define LADDER_REAL(T) T
#define LADDER_INT(T) int
#define LADDER_LONG(T) long
#define LADDER_LONG_LONG(T) long long
#define LADDER_X(T) (T x)
#define LADDER_XY(T) (T x, T y)
#define LADDER_XYZ(T) (T x, T y, T z)
#define LADDER_XYZW(T) (T x, T y, T z, T w)
#define LADDER_XN(T) (T x, int n)
#define LADDER_NX(T) (int n, T x)

#define LADDER_UNARY(name) LADDER_LIBRARY(name, LADDER_REAL, LADDER_X, (x)) LADDER_PROMOTE_1(name, double)
#define LADDER_BINARY(name) \
  LADDER_LIBRARY(name, LADDER_REAL, LADDER_XY, (x, y)) LADDER_PROMOTE_2(name, double)
#define LADDER_INLINE_UNARY(name, Result, of_float, of_double) \
  LADDER_PRECISIONS(name, Result, LADDER_X, of_float, of_double) LADDER_PROMOTE_1(name, Result(double))
#define LADDER_BUILTIN_UNARY(name) \
  LADDER_INLINE_UNARY(name, LADDER_REAL, __builtin_##name##f(x), __builtin_##name(x))
#define LADDER_BUILTIN_BINARY(name)                                                                  \
  LADDER_PRECISIONS(name, LADDER_REAL, LADDER_XY, __builtin_##name##f(x, y), __builtin_##name(x, y)) \
  LADDER_PROMOTE_2(name, double)

// clang-format off
LADDER_UNARY(sin) LADDER_UNARY(cos) LADDER_UNARY(tan) LADDER_UNARY(sinpi) LADDER_UNARY(cospi)
LADDER_UNARY(asin) LADDER_UNARY(acos) LADDER_UNARY(atan) LADDER_BINARY(atan2)
LADDER_UNARY(sinh) LADDER_UNARY(cosh) LADDER_UNARY(tanh) LADDER_UNARY(asinh) LADDER_UNARY(acosh) LADDER_UNARY(atanh)
LADDER_UNARY(exp) LADDER_UNARY(exp2) LADDER_UNARY(exp10) LADDER_UNARY(expm1) LADDER_BINARY(pow)
LADDER_UNARY(log) LADDER_UNARY(log2) LADDER_UNARY(log10) LADDER_UNARY(log1p) LADDER_UNARY(logb)
LADDER_UNARY(cbrt) LADDER_UNARY(rcbrt) LADDER_BINARY(hypot) LADDER_BINARY(rhypot)
LADDER_UNARY(erf) LADDER_UNARY(erfc) LADDER_UNARY(erfcx) LADDER_UNARY(erfinv) LADDER_UNARY(erfcinv)
LADDER_UNARY(normcdf) LADDER_UNARY(normcdfinv) LADDER_UNARY(lgamma) LADDER_UNARY(tgamma)
LADDER_UNARY(j0) LADDER_UNARY(j1) LADDER_UNARY(y0) LADDER_UNARY(y1)
LADDER_UNARY(cyl_bessel_i0) LADDER_UNARY(cyl_bessel_i1)
LADDER_BINARY(fmod) LADDER_BINARY(remainder) LADDER_BINARY(nextafter)
LADDER_LIBRARY(jn, LADDER_REAL, LADDER_NX, (n, x))
LADDER_LIBRARY(yn, LADDER_REAL, LADDER_NX, (n, x))
LADDER_LIBRARY(ldexp, LADDER_REAL, LADDER_XN, (x, n))
LADDER_LIBRARY(scalbn, LADDER_REAL, LADDER_XN, (x, n))
LADDER_LIBRARY(ilogb, LADDER_INT, LADDER_X, (x)) LADDER_PROMOTE_1(ilogb, int)

LADDER_BUILTIN_UNARY(fabs) LADDER_BUILTIN_UNARY(floor) LADDER_BUILTIN_UNARY(ceil) LADDER_BUILTIN_UNARY(trunc)
LADDER_BUILTIN_UNARY(rint) LADDER_BUILTIN_UNARY(nearbyint) LADDER_BUILTIN_UNARY(round)
LADDER_BUILTIN_BINARY(fmin) LADDER_BUILTIN_BINARY(fmax) LADDER_BUILTIN_BINARY(copysign)
LADDER_INLINE_UNARY(sqrt, LADDER_REAL, __nvvm_sqrt_rn_f(x), __nvvm_sqrt_rn_d(x))
LADDER_PRECISIONS(rsqrt, LADDER_REAL, LADDER_X, __nvvm_rsqrt_approx_f(x), __nvvm_rsqrt_approx_d(x))
LADDER_INLINE_UNARY(lrint, LADDER_LONG, __nvvm_f2ll_rn(x), __nvvm_d2ll_rn(x))
LADDER_INLINE_UNARY(llrint, LADDER_LONG_LONG, __nvvm_f2ll_rn(x), __nvvm_d2ll_rn(x))
LADDER_INLINE_UNARY(lround, LADDER_LONG, lrint(round(x)), lrint(round(x)))
LADDER_INLINE_UNARY(llround, LADDER_LONG_LONG, llrint(round(x)), llrint(round(x)))
LADDER_PRECISIONS(fdim, LADDER_REAL, LADDER_XY, x <= y ? 0 : x - y, x <= y ? 0 : x - y) LADDER_PROMOTE_2(fdim, double)
LADDER_PRECISIONS(fma, LADDER_REAL, LADDER_XYZ, __builtin_fmaf(x, y, z), __builtin_fma(x, y, z))
LADDER_PRECISIONS(norm3d, LADDER_REAL, LADDER_XYZ, hypot(hypot(x, y), z), hypot(hypot(x, y), z))
LADDER_PRECISIONS(rnorm3d, LADDER_REAL, LADDER_XYZ, rhypot(hypot(x, y), z), rhypot(hypot(x, y), z))
LADDER_PRECISIONS(norm4d, LADDER_REAL, LADDER_XYZW, hypot(hypot(x, y), hypot(z, w)), hypot(hypot(x, y), hypot(z, w)))
LADDER_PRECISIONS(rnorm4d, LADDER_REAL, LADDER_XYZW, 1 / norm4d(x, y, z, w), 1 / norm4d(x, y, z, w))

template <class TypeX, class TypeY, class TypeZ>
LADDER_DEVICE ladder::simulator::IfArithmetic<double, TypeX, TypeY, TypeZ> fma(TypeX x, TypeY y, TypeZ z) {
  return __builtin_fma(x, y, z);
}
// clang-format on
template <class TypeX>
LADDER_DEVICE ladder::simulator::IfArithmetic<double, TypeX> ldexp(TypeX x, int n) {
  return __nv_ldexp(x, n);
}
template <class TypeX>
LADDER_DEVICE ladder::simulator::IfArithmetic<double, TypeX> scalbn(TypeX x, int n) {
  return __nv_scalbn(x, n);
}

// CUDA keeps a float's power a float when the exponent is an int, where standard C++ makes it a double.
LADDER_DEVICE float pow(float x, int n) { return powf(x, static_cast<float>(n)); }
LADDER_DEVICE double pow(double x, int n) { return pow(x, static_cast<double>(n)); }

LADDER_DEVICE int abs(int x) { return x < 0 ? static_cast<int>(0u - x) : x; }
LADDER_DEVICE long long llabs(long long x) { return x < 0 ? static_cast<long long>(0ull - x) : x; }
LADDER_DEVICE long labs(long x) { return llabs(x); }
LADDER_DEVICE long abs(long x) { return llabs(x); }
LADDER_DEVICE long long abs(long long x) { return llabs(x); }
LADDER_DEVICE float abs(float x) { return fabs(x); }
LADDER_DEVICE double abs(double x) { return fabs(x); }

LADDER_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
LADDER_DEVICE double nan(const char*) { return __builtin_nan(""); }
LADDER_DEVICE float fdividef(float x, float y) { return x / y; }

#define LADDER_CLASSIFY(name)                                       \
  LADDER_DEVICE bool name(float x) { return __builtin_##name(x); }  \
  LADDER_DEVICE bool name(double x) { return __builtin_##name(x); } \
  LADDER_PROMOTE_1(name, bool)
LADDER_CLASSIFY(isnan)
LADDER_CLASSIFY(isinf)
LADDER_CLASSIFY(isfinite)
LADDER_CLASSIFY(signbit)
LADDER_DEVICE int __isnanf(float x) { return isnan(x); }
LADDER_DEVICE int __isnan(double x) { return isnan(x); }
LADDER_DEVICE int __isinff(float x) { return isinf(x); }
LADDER_DEVICE int __isinf(double x) { return isinf(x); }
LADDER_DEVICE int __signbitf(float x) { return signbit(x); }
LADDER_DEVICE int __signbit(double x) { return signbit(x); }
LADDER_DEVICE int __finitef(float x) { return isfinite(x); }
LADDER_DEVICE int __finite(double x) { return isfinite(x); }

// These have a second result or an array. They are put together here, so that the simulator sees each access.
#define LADDER_COMPOSED(T, suffix)                                                                       \
  LADDER_DEVICE void sincos##suffix(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }       \
  LADDER_DEVICE void sincospi##suffix(T x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
  LADDER_DEVICE T modf##suffix(T x, T* whole) {                                                          \
    *whole = trunc(x);                                                                                   \
    return copysign(isinf(x) ? 0 : x - trunc(x), x);                                                     \
  }                                                                                                      \
  LADDER_DEVICE T frexp##suffix(T x, int* exponent) {                                                    \
    const int n = x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1;                                             \
    *exponent = n;                                                                                       \
    return ldexp(x, -n);                                                                                 \
  }                                                                                                      \
  LADDER_DEVICE T remquo##suffix(T x, T y, int* quotient) {                                              \
    const T reduced = fmod(x, 8 * y);                                                                    \
    *quotient = static_cast<int>(lrint(reduced / y - remainder(reduced, y) / y)) % 8;                    \
    return remainder(x, y);                                                                              \
  }                                                                                                      \
  LADDER_DEVICE T scalbln##suffix(T x, long n) {                                                         \
    return scalbn(x, static_cast<int>(n < -4096 ? -4096 : n > 4096 ? 4096 : n));                         \
  }
LADDER_COMPOSED(float, f)
LADDER_COMPOSED(float, )
LADDER_COMPOSED(double, )

#define LADDER_NORM(T, suffix)                                         \
  LADDER_DEVICE T norm##suffix(int count, const T* values) {           \
    T length = 0;                                                      \
    for (int i = 0; i < count; ++i) length = hypot(length, values[i]); \
    return length;                                                     \
  }                                                                    \
  LADDER_DEVICE T rnorm##suffix(int count, const T* values) { return 1 / norm##suffix(count, values); }
LADDER_NORM(float, f)
LADDER_NORM(double, )

// libstdc++ makes its own overloads, such as std::sin(float), device functions unless it finds these in std.
namespace std {
// clang-format off
using ::abs, ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::copysign, ::cos, ::cosh,
    ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::fabs, ::fdim, ::floor, ::fma, ::fmax, ::fmin, ::fmod, ::frexp, ::hypot,
    ::ilogb, ::isfinite, ::isinf, ::isnan, ::ldexp, ::lgamma, ::llrint, ::llround, ::log, ::log10, ::log1p, ::log2,
    ::logb, ::lrint, ::lround, ::modf, ::nearbyint, ::nextafter, ::pow, ::remainder, ::remquo, ::rint, ::round,
    ::scalbln, ::scalbn, ::signbit, ::sin, ::sinh, ::sqrt, ::tan, ::tanh, ::tgamma, ::trunc;
// clang-format on
}  // namespace std
