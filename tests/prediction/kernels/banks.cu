// Shared memory, with and without bank conflicts.
#include "timed.cuh"

template <class T>
__device__ void sum_strided(const float* in, float* out, int stride, int rounds) {
  __shared__ T table[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) table[i] = in[i];
  __syncthreads();
  T sum = 0;
  for (int round = 0; round < rounds; ++round) sum += table[(threadIdx.x * stride + round) % 2048];
  out[thread_number()] = sum;
}

template <int stride>
__global__ void floats_at_stride(const float* in, float* out, int rounds) {
  sum_strided<float>(in, out, stride, rounds);
}

template <int stride>
__global__ void doubles_at_stride(const float* in, float* out, int rounds) {
  sum_strided<double>(in, out, stride, rounds);
}

template <int padding>
__global__ void transpose(const float* in, float* out, int side) {
  __shared__ float tile[32][32 + padding];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][threadIdx.x] = in[(top + y) * side + left + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) out[(left + y) * side + top + threadIdx.x] = tile[threadIdx.x][y];
}

__global__ void scan_in_block(const float* in, float* out) {
  __shared__ float sums[block];
  const int t = threadIdx.x;
  sums[t] = in[thread_number()];
  for (int distance = 1; distance < block; distance *= 2) {
    __syncthreads();
    const float before = t >= distance ? sums[t - distance] : 0;
    __syncthreads();
    sums[t] += before;
  }
  out[thread_number()] = sums[t];
}

int main() {
  constexpr int side = 4096, rounds = 256;
  const float* in = random_floats(n);
  float* out = zeros<float>(n);
  TIMED(floats_at_stride<0><<<grid / 8, block>>>(in, out, rounds));
  TIMED(floats_at_stride<1><<<grid / 8, block>>>(in, out, rounds));
  TIMED(floats_at_stride<2><<<grid / 8, block>>>(in, out, rounds));
  TIMED(floats_at_stride<8><<<grid / 8, block>>>(in, out, rounds));
  TIMED(floats_at_stride<32><<<grid / 8, block>>>(in, out, rounds));
  TIMED(doubles_at_stride<1><<<grid / 8, block>>>(in, out, rounds));
  TIMED(doubles_at_stride<4><<<grid / 8, block>>>(in, out, rounds));
  TIMED(transpose<0><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(in, out, side));
  TIMED(transpose<1><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(in, out, side));
  TIMED(scan_in_block<<<grid, block>>>(in, out));
  return finish();
}
