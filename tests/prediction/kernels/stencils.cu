// Each output is made of its input's neighbours, in one, two or three dimensions.
#include "timed.cuh"

template <int radius>
__global__ void line_direct(const float* in, float* out, int count) {
  const int i = thread_number();
  if (i < radius || i >= count - radius) return;
  float sum = 0;
  for (int d = -radius; d <= radius; ++d) sum += in[i + d];
  out[i] = sum;
}

template <int radius>
__global__ void line_shared(const float* in, float* out, int count) {
  __shared__ float tile[block + 2 * radius];
  const int i = thread_number(), t = threadIdx.x;
  tile[t + radius] = in[i];
  if (t < radius) {
    tile[t] = i >= radius ? in[i - radius] : 0;
    tile[t + block + radius] = i + block < count ? in[i + block] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int d = 0; d <= 2 * radius; ++d) sum += tile[t + d];
  out[i] = sum;
}

__device__ void relax(const float* in, float* out, int x, int y, int side) {
  if (x == 0 || y == 0 || x >= side - 1 || y >= side - 1) return;
  const int i = y * side + x;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

template <int block_width>
__global__ void jacobi(const float* in, float* out, int side) {
  relax(in, out, blockIdx.x * block_width + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, side);
}

__global__ void jacobi_transposed(const float* in, float* out, int side) {
  relax(in, out, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x, side);
}

__global__ void box_clamped(const float* in, float* out, int side, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      sum += in[min(max(y + dy, 0), side - 1) * side + min(max(x + dx, 0), side - 1)];
  out[y * side + x] = sum;
}

__constant__ float weights[5][5];

__global__ void convolve_guarded(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx)
      if (x + dx >= 0 && x + dx < side && y + dy >= 0 && y + dy < side)
        sum += weights[dy + 2][dx + 2] * in[(y + dy) * side + x + dx];
  out[y * side + x] = sum;
}

__global__ void heat_3d(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
            z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x == 0 || y == 0 || z == 0 || x == side - 1 || y == side - 1 || z == side - 1) return;
  const int plane = side * side, i = z * plane + y * side + x;
  out[i] = in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - plane] + in[i + plane] - 6 * in[i];
}

int main() {
  constexpr int side = 4096;
  const float* in = random_floats(n);
  float* out = zeros<float>(n);
  TIMED(line_direct<1><<<grid, block>>>(in, out, n));
  TIMED(line_direct<16><<<grid, block>>>(in, out, n));
  TIMED(line_shared<16><<<grid, block>>>(in, out, n));
  TIMED(line_shared<3><<<grid, block>>>(in, out, n));
  TIMED(jacobi<32><<<dim3(side / 32, side / 8), dim3(32, 8)>>>(in, out, side));
  TIMED(jacobi<8><<<dim3(side / 8, side / 8), dim3(8, 8)>>>(in, out, side));
  TIMED(jacobi_transposed<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(in, out, side));
  TIMED(box_clamped<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(in, out, side, 3));
  TIMED(convolve_guarded<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(in, out, side));
  TIMED(heat_3d<<<dim3(32, 32, 32), dim3(8, 8, 8)>>>(in, out, 256));
  return finish();
}
