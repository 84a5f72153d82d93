// Complex numbers, as pairs of floats or doubles.
#pragma once

#include <cuda_runtime.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

constexpr double2 make_cuDoubleComplex(double real, double imaginary) { return {real, imaginary}; }
constexpr double cuCreal(double2 z) { return z.x; }
constexpr double cuCimag(double2 z) { return z.y; }
constexpr double2 cuConj(double2 z) { return {z.x, -z.y}; }
constexpr double2 cuCadd(double2 a, double2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr double2 cuCsub(double2 a, double2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr double2 cuCmul(double2 a, double2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
inline double cuCabs(double2 z) { return hypot(z.x, z.y); }

// Divides by the length twice, since its square may overflow.
inline double2 cuCdiv(double2 a, double2 b) {
  const double length = cuCabs(b);
  return cuCmul({a.x / length, a.y / length}, {b.x / length, -b.y / length});
}

constexpr double2 cuComplexFloatToDouble(float2 z) { return {z.x, z.y}; }
constexpr float2 cuComplexDoubleToFloat(double2 z) {
  return {static_cast<float>(z.x), static_cast<float>(z.y)};
}

constexpr float2 make_cuFloatComplex(float real, float imaginary) { return {real, imaginary}; }
constexpr float2 make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
constexpr float cuCrealf(float2 z) { return z.x; }
constexpr float cuCimagf(float2 z) { return z.y; }
constexpr float2 cuConjf(float2 z) { return {z.x, -z.y}; }
constexpr float2 cuCaddf(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr float2 cuCsubf(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr float2 cuCmulf(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
inline float cuCabsf(float2 z) { return hypotf(z.x, z.y); }

inline float2 cuCdivf(float2 a, float2 b) {
  return cuComplexDoubleToFloat(cuCdiv(cuComplexFloatToDouble(a), cuComplexFloatToDouble(b)));
}
