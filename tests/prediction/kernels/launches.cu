// The same sum of two vectors, with too few blocks, too small ones, or too much shared memory.
#include "timed.cuh"

template <int threads>
__global__ void add_in_blocks_of(const float* x, float* y) {
  const int i = blockIdx.x * threads + threadIdx.x;
  y[i] += 2 * x[i];
}

template <int blocks>
__global__ void add_in_grid_of(const float* x, float* y, int count) {
  for (int i = thread_number(); i < count; i += blockDim.x * gridDim.x) y[i] += 2 * x[i];
}

__global__ void add_in_one_thread(const float* x, float* y, int count) {
  for (int i = 0; i < count; ++i) y[i] += 2 * x[i];
}

__global__ void add_through_shared(const float* x, float* y) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = x[thread_number()];
  y[thread_number()] += 2 * staged[threadIdx.x];
}

template <int blocks>
__global__ void iterate_in_grid_of(float* y, int rounds) {
  float x = y[thread_number()];
  for (int round = 0; round < rounds; ++round) x = 0.5f * x * (1 - x) + 0.1f;
  y[thread_number()] = x;
}

int main() {
  const float* x = random_floats(n);
  float* y = zeros<float>(n);
  TIMED(add_in_blocks_of<8><<<n / 8, 8>>>(x, y));
  TIMED(add_in_blocks_of<32><<<n / 32, 32>>>(x, y));
  TIMED(add_in_blocks_of<128><<<n / 128, 128>>>(x, y));
  TIMED(add_in_blocks_of<1024><<<n / 1024, 1024>>>(x, y));
  TIMED(add_in_blocks_of<256><<<64, 256>>>(x, y));
  TIMED(add_in_grid_of<1><<<1, block>>>(x, y, n / 8));
  TIMED(add_in_grid_of<16><<<16, block>>>(x, y, n));
  TIMED(add_in_grid_of<132><<<132, block>>>(x, y, n));
  TIMED(add_in_grid_of<2048><<<2048, block>>>(x, y, n));
  TIMED(add_in_one_thread<<<1, 1>>>(x, y, 1 << 17));
  TIMED(add_through_shared<<<n / 128, 128, 48 << 10>>>(x, y));
  TIMED(iterate_in_grid_of<4><<<4, 32>>>(y, 20000));
  TIMED(iterate_in_grid_of<133><<<133, 1024>>>(y, 20000));
  return finish();
}
