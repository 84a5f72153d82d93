// Matrix products, on the ordinary cores and with WMMA.
#include <cuda_fp16.h>
#include <mma.h>

#include "timed.cuh"

namespace wmma = nvcuda::wmma;

__global__ void naive(const float* a, const float* b, float* c, int side) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
  c[row * side + column] = sum;
}

__global__ void summing_in_memory(const float* a, const float* b, float* c, int side) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = 0; k < side; ++k) c[row * side + column] += a[row * side + k] * b[k * side + column];
}

template <int tile>
__global__ void tiled(const float* a, const float* b, float* c, int side) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
  for (int first = 0; first < side; first += tile) {
    a_tile[y][x] = a[row * side + first + x];
    b_tile[y][x] = b[(first + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using FragmentOfC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// Each of a block's 2 x 2 warps computes `tiles` x `tiles` fragments, straight from global memory.
template <int tiles>
__global__ void wmma_direct(const half* a, const half* b, float* c, int side) {
  const int warp = threadIdx.x / 32;
  const int top = (2 * blockIdx.y + warp / 2) * 16 * tiles, left = (2 * blockIdx.x + warp % 2) * 16 * tiles;
  FragmentOfA a_parts[tiles];
  FragmentOfB b_parts[tiles];
  FragmentOfC sums[tiles * tiles];
  for (FragmentOfC& sum : sums) wmma::fill_fragment(sum, 0);
  for (int k = 0; k < side; k += 16) {
    for (int i = 0; i < tiles; ++i) {
      wmma::load_matrix_sync(a_parts[i], a + (top + 16 * i) * side + k, side);
      wmma::load_matrix_sync(b_parts[i], b + k * side + left + 16 * i, side);
    }
    for (int i = 0; i < tiles * tiles; ++i)
      wmma::mma_sync(sums[i], a_parts[i / tiles], b_parts[i % tiles], sums[i]);
  }
  for (int i = 0; i < tiles * tiles; ++i)
    wmma::store_matrix_sync(c + (top + i / tiles * 16) * side + left + i % tiles * 16, sums[i], side,
                            wmma::mem_row_major);
}

// A block's 4 x 4 warps share tiles of 64 x 64.
template <int padding>
__global__ void wmma_shared(const half* a, const half* b, float* c, int side) {
  constexpr int pitch = 64 + padding;
  __shared__ __align__(32) half a_tile[64][pitch], b_tile[64][pitch];
  const int top = blockIdx.y * 64, left = blockIdx.x * 64, warp = threadIdx.x / 32;
  FragmentOfA a_part;
  FragmentOfB b_part;
  FragmentOfC sum;
  wmma::fill_fragment(sum, 0);
  for (int first = 0; first < side; first += 64) {
    for (int i = threadIdx.x; i < 64 * 64; i += 512) {
      a_tile[i / 64][i % 64] = a[(top + i / 64) * side + first + i % 64];
      b_tile[i / 64][i % 64] = b[(first + i / 64) * side + left + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      wmma::load_matrix_sync(a_part, &a_tile[warp / 4 * 16][k], pitch);
      wmma::load_matrix_sync(b_part, &b_tile[k][warp % 4 * 16], pitch);
      wmma::mma_sync(sum, a_part, b_part, sum);
    }
    __syncthreads();
  }
  wmma::store_matrix_sync(c + (top + warp / 4 * 16) * side + left + warp % 4 * 16, sum, side,
                          wmma::mem_row_major);
}

int main() {
  constexpr int side = 2048, count = side * side;
  const float *a = random_floats(count), *b = random_floats(count);
  const auto random_half = [](size_t i) { return __float2half(scrambled(i) * 0x1p-32f); };
  const half *half_a = filled<half>(count, random_half), *half_b = filled<half>(count, random_half);
  float* c = zeros<float>(count);
  TIMED(naive<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, b, c, side));
  TIMED(summing_in_memory<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(a, b, c, side));
  TIMED(tiled<8><<<dim3(side / 8, side / 8), dim3(8, 8)>>>(a, b, c, side));
  TIMED(tiled<16><<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, b, c, side));
  TIMED(wmma_direct<1><<<dim3(side / 32, side / 32), 128>>>(half_a, half_b, c, side));
  TIMED(wmma_direct<2><<<dim3(side / 64, side / 64), 128>>>(half_a, half_b, c, side));
  TIMED(wmma_direct<4><<<dim3(side / 128, side / 128), 128>>>(half_a, half_b, c, side));
  TIMED(wmma_shared<0><<<dim3(side / 64, side / 64), 512>>>(half_a, half_b, c, side));
  TIMED(wmma_shared<8><<<dim3(side / 64, side / 64), 512>>>(half_a, half_b, c, side));
  return finish();
}
