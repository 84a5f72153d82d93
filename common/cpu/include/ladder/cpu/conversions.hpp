// Device functions that turn one type of number into another, by its bits or by its value.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): nvcc's are in the global namespace

#include <bit>
#include <limits>

inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }

inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<long long>(high) << 32 | static_cast<unsigned>(low));
}

namespace ladder::cpu {

// A card saturates where a C++ cast is undefined.
template <class Integer, class Real>
Integer saturate(Real x, Integer for_nan) {
  constexpr Integer least = std::numeric_limits<Integer>::min(),
                    greatest = std::numeric_limits<Integer>::max();
  if (x != x) return for_nan;
  return x >= static_cast<Real>(greatest) ? greatest
         : x <= static_cast<Real>(least)  ? least
                                          : static_cast<Integer>(x);
}

}  // namespace ladder::cpu

// The suffix says how to round: towards zero, to the nearest, down or up.
inline int __float2int_rz(float x) { return ladder::cpu::saturate(x, 0); }
inline int __float2int_rn(float x) { return __float2int_rz(nearbyintf(x)); }
inline int __float2int_rd(float x) { return __float2int_rz(floorf(x)); }
inline int __float2int_ru(float x) { return __float2int_rz(ceilf(x)); }

inline unsigned __float2uint_rz(float x) { return ladder::cpu::saturate(x, 0u); }
inline unsigned __float2uint_rn(float x) { return __float2uint_rz(nearbyintf(x)); }
inline unsigned __float2uint_rd(float x) { return __float2uint_rz(floorf(x)); }
inline unsigned __float2uint_ru(float x) { return __float2uint_rz(ceilf(x)); }

inline int __double2int_rz(double x) { return ladder::cpu::saturate(x, std::numeric_limits<int>::min()); }
inline int __double2int_rn(double x) { return __double2int_rz(nearbyint(x)); }
inline int __double2int_rd(double x) { return __double2int_rz(floor(x)); }
inline int __double2int_ru(double x) { return __double2int_rz(ceil(x)); }

inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline float __ll2float_rn(long long x) { return static_cast<float>(x); }
inline float __double2float_rn(double x) { return static_cast<float>(x); }
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }
