#include <ladder/baselines/thrust_add.hpp>

#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cuda/std/functional>

ladder::Baseline ladder::thrust_add(const float* a, const float* b, float* c, size_t count) {
  // The default policy waits for the device after each call, which our rungs do not have to.
  return {"thrust", Kind::library, [=] {
            thrust::transform(thrust::cuda::par_nosync, a, a + count, b, c, ::cuda::std::plus<float>{});
          }};
}
