#include <ladder/baselines/thrust_activation.hpp>

#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#if __has_include(<cuda/__functional/address_stability.h>)
#include <cuda/functional>
using cuda::proclaim_copyable_arguments;  // Without this, Thrust may not use its bulk copies.
#else
constexpr auto proclaim_copyable_arguments = [](auto function) { return function; };
#endif

namespace {
struct Rectify {
  float slope;
  __device__ float operator()(float x) const { return fmaxf(x, slope * x); }
};
}  // namespace

ladder::Baseline ladder::thrust_activation(const float* in, float* out, size_t count, float slope) {
  return {"thrust", Kind::library, [=] {
            thrust::transform(thrust::cuda::par_nosync, in, in + count, out,
                              proclaim_copyable_arguments(Rectify{slope}));
          }};
}
