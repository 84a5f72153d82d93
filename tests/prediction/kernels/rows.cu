// Sums and softmaxes of a matrix's rows or columns.
#include "timed.cuh"

constexpr int count = 2 * n;

template <int columns>
__global__ void thread_per_row(const float* matrix, float* sums) {
  const int row = thread_number();
  float sum = 0;
  for (int column = 0; column < columns; ++column) sum += matrix[row * columns + column];
  sums[row] = sum;
}

template <int columns>
__global__ void warp_per_row(const float* matrix, float* sums) {
  const int row = thread_number() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int column = lane; column < columns; column += 32) sum += matrix[row * columns + column];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (lane == 0) sums[row] = sum;
}

template <int columns>
__global__ void block_per_row(const float* matrix, float* sums) {
  __shared__ float partial[block];
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    sum += matrix[blockIdx.x * columns + column];
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void thread_per_column(const float* matrix, float* sums, int rows, int columns) {
  const int column = thread_number();
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += matrix[row * columns + column];
  sums[column] = sum;
}

__global__ void softmax_by_thread(const float* in, float* out, int columns) {
  in += thread_number() * columns;
  out += thread_number() * columns;
  float largest = in[0], sum = 0;
  for (int i = 1; i < columns; ++i) largest = fmaxf(largest, in[i]);
  for (int i = 0; i < columns; ++i) sum += expf(in[i] - largest);
  for (int i = 0; i < columns; ++i) out[i] = expf(in[i] - largest) / sum;
}

__global__ void softmax_by_warp(const float* in, float* out, int columns) {
  const int row = thread_number() / 32, lane = threadIdx.x % 32;
  in += row * columns;
  out += row * columns;
  float largest = in[lane], sum = 0;
  for (int i = lane; i < columns; i += 32) largest = fmaxf(largest, in[i]);
  for (int d = 16; d > 0; d /= 2) largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, d));
  for (int i = lane; i < columns; i += 32) sum += expf(in[i] - largest);
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = lane; i < columns; i += 32) out[i] = expf(in[i] - largest) / sum;
}

int main() {
  const float* matrix = random_floats(count);
  float* out = zeros<float>(count);
  TIMED(thread_per_row<16><<<count / 16 / block, block>>>(matrix, out));
  TIMED(thread_per_row<256><<<count / 256 / block, block>>>(matrix, out));
  TIMED(thread_per_row<4096><<<count / 4096 / block, block>>>(matrix, out));
  TIMED(warp_per_row<32><<<count / block, block>>>(matrix, out));
  TIMED(warp_per_row<4096><<<count / 4096 / 8, block>>>(matrix, out));
  TIMED(block_per_row<256><<<count / 256, block>>>(matrix, out));
  TIMED(block_per_row<1024><<<count / 1024, block>>>(matrix, out));
  TIMED(block_per_row<16384><<<count / 16384, block>>>(matrix, out));
  TIMED(thread_per_column<<<8192 / block, block>>>(matrix, out, 4096, 8192));
  TIMED(softmax_by_thread<<<count / 1024 / block, block>>>(matrix, out, 1024));
  TIMED(softmax_by_warp<<<count / 1024 / 8, block>>>(matrix, out, 1024));
  return finish();
}
