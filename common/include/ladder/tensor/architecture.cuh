// nvcc compiles a kernel once for each architecture, and refuses instructions that the architecture lacks.
// So those stand behind `if constexpr`, and a rung first asks which version the GPU has loaded.
#pragma once

#include <ladder/device.hpp>
#include <ladder/errors.hpp>

namespace ladder::tensor {

#if __CUDA_ARCH__ >= 800
constexpr bool has_sm_80 = true;
#else
constexpr bool has_sm_80 = false;
#endif

// The `a` is for instructions that later GPUs do not inherit.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool has_sm_90a = true;
#else
constexpr bool has_sm_90a = false;
#endif

struct Instructions {
  bool sm_80, sm_90a;
};

static __device__ Instructions compiled_with{has_sm_80, has_sm_90a};

static inline Instructions loaded_instructions() {
  static const Instructions loaded = [] {
    Instructions read{};
    check(cudaMemcpyFromSymbol(&read, compiled_with, sizeof read));
    return read;
  }();
  return loaded;
}

static inline void require_sm_80() {
  if (!loaded_instructions().sm_80) throw Skip("needs a GPU and a build of sm_80 or later");
}

static inline void require_sm_90a() {
  if (!loaded_instructions().sm_90a) throw Skip("needs sm_90a: an H100 or an H200");
}

}  // namespace ladder::tensor
