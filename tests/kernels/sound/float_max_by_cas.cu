// An atomic maximum of floats. The loop starts from a plain read, which the compare-and-swap then checks.
#include <math_constants.h>

#include <cfloat>
#include <cstdio>

#include "cuda_runtime.h"
#include "device_launch_parameters.h"

__device__ __forceinline__ void atomicMaxFloat(float* address, float value) {
  int* bits = (int*)address;
  int seen = *bits, expected;
  do {
    expected = seen;
    seen = atomicCAS(bits, expected, __float_as_int(fmaxf(value, __int_as_float(expected))));
  } while (seen != expected);
}

__global__ void findMax(const float* __restrict__ in, float* result, int n) {
  float best = -CUDART_INF_F;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    best = max(best, in[i]);
  atomicMaxFloat(result, best);
}

int main() {
  const int n = 1000;
  float *values, *d_values, *d_result, result = -FLT_MAX;
  cudaHostAlloc((void**)&values, n * sizeof(float), cudaHostAllocDefault);
  for (int i = 0; i < n; i++) values[i] = i * 37 % n - 500.0f;
  cudaMalloc(&d_values, n * sizeof(float));
  cudaMalloc(&d_result, sizeof(float));
  cudaMemcpy(d_values, values, n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(d_result, &result, sizeof(float), cudaMemcpyHostToDevice);
  findMax<<<3, 96>>>(d_values, d_result, n);
  cudaMemcpy(&result, d_result, sizeof(float), cudaMemcpyDeviceToHost);
  cudaFreeHost(values);
  printf("max = %g\n", result);
  return result == 499 ? 0 : 1;
}
