// What CUDA adds to math.h. Its fast approximations are computed in full here.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): nvcc's are in the global namespace

// Rounding to the nearest is what the host does anyway.
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / sqrt(double{x})); }

inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return sqrt(x); }

inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline float rcbrtf(float x) { return 1 / cbrtf(x); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline float normcdff(float x) { return static_cast<float>(normcdf(x)); }

// C23 has these too, and glibc with it.
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 42
inline double rsqrt(double x) { return 1 / sqrt(x); }
#endif

#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 41
// The argument is folded before it meets pi's rounding error, so that the zeros are exact.
inline double cospi(double x) { return sin(M_PI * (0.5 - fabs(remainder(x, 2)))); }
inline double sinpi(double x) {
  const double folded = remainder(x, 2);
  return sin(M_PI * (fabs(folded) > 0.5 ? copysign(1.0, folded) - folded : folded));
}
inline float cospif(float x) { return static_cast<float>(cospi(x)); }
inline float sinpif(float x) { return static_cast<float>(sinpi(x)); }
#endif

inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

// Macros, because glibc declares these names for its own use.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __sincosf sincosf
#define __tanf tanf
#define __tanhf tanhf
#define __powf powf
