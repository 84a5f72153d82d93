// Functions that one thread computes alone, and the vector types.
#include <cuComplex.h>
#include <math_constants.h>

#include <climits>
#include <cmath>
#include <support/device_array.hpp>

namespace {

struct Pair {
  int line;
  double got, expected;
};

// The inputs come from memory, so that nvcc cannot work the answers out in the card's place.
__global__ void evaluate(const unsigned* words, const float* reals, Pair* pairs) {
  const unsigned zero = words[0], a = words[1], b = words[2];
  const float half = reals[0], huge = reals[1], not_a_number = reals[2];
  const auto expect = [&](double got, double expected, int line = __builtin_LINE()) {
    *pairs++ = {line, got, expected};
  };

  expect(__popc(a), 13);
  expect(__popcll(static_cast<unsigned long long>(b) << 32 | a), 32);
  expect(__clz(static_cast<int>(a)), 3);
  expect(__clz(static_cast<int>(zero)), 32);
  expect(__clzll(a), 35);
  expect(__ffs(static_cast<int>(a)), 4);
  expect(__ffs(static_cast<int>(zero)), 0);
  expect(__ffsll(static_cast<long long>(a) << 32), 36);
  expect(__brev(a), 0x1e6a2c48);
  expect(__umulhi(a, b), 0x0b00ea4e);
  expect(__mulhi(static_cast<int>(a), static_cast<int>(b)), -120810538);
  expect(__funnelshift_l(a, b, 8), 0xbcdef012);
  expect(__funnelshift_r(a, b, 40), 0xf0123456);
  expect(__byte_perm(a, b, 0x7140), 0x9a56f078);
  expect(__dp4a(a, b, 1u), 60441);
  expect(__dp4a(static_cast<int>(a), static_cast<int>(b), 1), -10215);
  expect(__brevll(a) >> 32, 0x1e6a2c48);
  expect(__umul64hi(static_cast<unsigned long long>(a) << 32, b), 0x0b00ea4e);
  expect(__umul24(a, 2), 0x68acf0);
  expect(__mul24(static_cast<int>(b), 2), 2 * (0xbcdef0 - 0x1000000));
  expect(__sad(static_cast<int>(zero) - 3, 4, 10), 17);
  expect(__usad(a, b, 1), 0x88888879);
  expect(umin(a, b), 0x12345678);
  expect(umax(a, b), 0x9abcdef0);
  expect(llmin(a, -1), -1);
  expect(ullmax(a, b), 0x9abcdef0);
  expect(__ldg(words + 1), 0x12345678);

  expect(__float_as_uint(half), 0x3f000000);
  expect(__int_as_float(__float_as_int(half) + (1 << 23)), 1);
  expect(__longlong_as_double(__double_as_longlong(half) + (1LL << 52)), 1);
  expect(__float2int_rn(5 * half), 2);
  expect(__float2int_rn(7 * half), 4);
  expect(__float2int_rz(-3 * half), -1);
  expect(__float2int_rd(-3 * half), -2);
  expect(__float2int_ru(half), 1);
  expect(__float2int_rn(huge), INT_MAX);
  expect(__float2int_rz(-huge), INT_MIN);
  expect(__float2int_rn(not_a_number), 0);
  expect(__float2uint_rn(5 * half), 2);
  expect(__float2uint_ru(half), 1);
  expect(__float2uint_rd(-half), 0);
  expect(__float2uint_rz(huge), UINT_MAX);
  expect(__double2int_rn(7.0 * half), 4);
  expect(__double2int_rd(-half), -1);
  expect(__double2int_rz(huge), INT_MAX);
  expect(__int2float_rn(static_cast<int>(zero) + (1 << 24) + 1), 1 << 24);
  expect(__double2hiint(half), 0x3fe00000);
  expect(__double2loint(__hiloint2double(static_cast<int>(a), static_cast<int>(b))), -0x65432110);
  expect(__fadd_rn(__fmul_rn(half, 3), __frcp_rn(half)), 3.5);
  expect(__fsub_rn(__fsqrt_rn(__fdiv_rn(2, half)), __frsqrt_rn(half / 8)), -2);
  expect(__dadd_rn(__dmul_rn(half, 3), __dsqrt_rn(__ddiv_rn(2, half))), 3.5);
  expect(sinpif(2 * half), 0);
  expect(cospif(half), 0);
  expect(fminf(CUDART_INF_F, huge) < CUDART_MAX_NORMAL_F, true);
  expect(CUDART_PI_F, static_cast<float>(CUDART_PI));
  expect(__saturatef(huge), 1);
  expect(__saturatef(not_a_number), 0);
  expect(__fmaf_rn(half + 0x1p-13f, half + 0x1p-13f, -0.25f - 0x1p-13f), 0x1p-26);
  expect(min(not_a_number, half), 0.5);
  expect(max(half, not_a_number), 0.5);
  expect(min(static_cast<int>(b), 1u), 1);  // mixed signs compare as unsigned
  expect(max(static_cast<int>(b), 1), 1);

  const auto thousandths = [](float x) { return __float2int_rn(1000 * x); };
  expect(thousandths(rsqrtf(half)), 1414);
  expect(thousandths(__fdividef(half, 3)), 167);
  expect(thousandths(__expf(half)), 1649);
  expect(thousandths(__logf(half)), -693);
  expect(thousandths(__sinf(half)), 479);
  expect(thousandths(__cosf(half)), 878);
  expect(thousandths(__powf(half, 3)), 125);
  expect(thousandths(__tanf(half)), 546);
  expect(thousandths(__log2f(half)), -1000);
  expect(thousandths(__log10f(half)), -301);
  expect(thousandths(__exp10f(half)), 3162);
  expect(thousandths(rsqrt(half)), 1414);
  expect(thousandths(rsqrt(4.0 * half)), 707);
  expect(thousandths(rnorm3df(2 * half, 2, 2)), 333);
  expect(thousandths(normcdff(half)), 691);

  float sine, cosine;
  __sincosf(half, &sine, &cosine);
  expect(thousandths(sine / cosine), 546);
  sincospif(-half / 3 - 3, &sine, &cosine);
  expect(thousandths(sine), 500);
  expect(thousandths(cosine), -866);

  const cuComplex z = make_cuComplex(6 * half, 4), w = make_cuComplex(1, -2);
  expect(thousandths(cuCabsf(z)), 5000);
  expect(cuCimagf(cuCmulf(z, cuConjf(w))), 10);
  expect(thousandths(cuCrealf(cuCdivf(z, w))), -1000);
  expect(thousandths(cuCimagf(cuCdivf(z, w))), 2000);
}

template <class Vector>
constexpr bool is_laid_out(size_t bytes, size_t alignment) {
  return sizeof(Vector) == bytes && alignof(Vector) == alignment;
}

static_assert(is_laid_out<char1>(1, 1) && is_laid_out<char2>(2, 2) && is_laid_out<uchar3>(3, 1) &&
              is_laid_out<uchar4>(4, 4));
static_assert(is_laid_out<short2>(4, 4) && is_laid_out<short3>(6, 2) && is_laid_out<ushort4>(8, 8));
static_assert(is_laid_out<int2>(8, 8) && is_laid_out<float3>(12, 4) && is_laid_out<float4>(16, 16));
static_assert(is_laid_out<double2>(16, 16) && is_laid_out<double3>(24, 8) && is_laid_out<ulonglong2>(16, 16));

}  // namespace

TEST_CASE("intrinsics give known answers") {
  const DeviceArray<unsigned> words(std::vector<unsigned>{0, 0x12345678, 0x9abcdef0});
  const DeviceArray<float> reals(std::vector<float>{0.5f, 1e20f, NAN});
  const DeviceArray<Pair> pairs(128);
  evaluate<<<1, 1>>>(words.data(), reals.data(), pairs.data());
  const std::vector<Pair> results = pairs.read();
  REQUIRE(results[0].line > 0);
  for (const Pair& pair : results) {
    CAPTURE(pair.line);
    CHECK(pair.got == pair.expected);
  }
}
