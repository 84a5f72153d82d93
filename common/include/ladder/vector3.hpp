// A point or a direction in space, for host and kernel code alike.
#pragma once

#include <cuda_runtime.h>

#include <cmath>

namespace ladder {

// Vector3 is padded and aligned like a float4, so that one instruction loads it. A float3 takes three.
struct alignas(16) Vector3 {
  float x = 0, y = 0, z = 0, padding = 0;
};

__host__ __device__ inline Vector3 operator+(Vector3 a, Vector3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
__host__ __device__ inline Vector3 operator-(Vector3 a, Vector3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
__host__ __device__ inline Vector3 operator*(float k, Vector3 a) { return {k * a.x, k * a.y, k * a.z}; }
__host__ __device__ inline void operator+=(Vector3& a, Vector3 b) { a = a + b; }
__host__ __device__ inline float dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__host__ __device__ inline Vector3 times(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
__host__ __device__ inline float length(Vector3 a) { return sqrtf(dot(a, a)); }

__host__ __device__ inline Vector3 unit(Vector3 a) {
#ifdef __CUDA_ARCH__
  return rsqrtf(dot(a, a)) * a;  // one instruction, where a root and a division are a dozen
#else
  return 1 / length(a) * a;
#endif
}

}  // namespace ladder
