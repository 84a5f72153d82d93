// Kernels with much arithmetic: matrix products, gravity, distances on a globe and divergent branches.
#include <cuda_fp16.h>
#include <mma.h>

#include "../kernels/timed.cuh"

namespace wmma = nvcuda::wmma;

__global__ void matmul_x_is_row(const float* a, const float* b, float* c, int size) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= size || col >= size) return;
  float sum = 0.0f;
  for (int k = 0; k < size; k++) sum += a[row * size + k] * b[k * size + col];
  c[row * size + col] = sum;
}

__global__ void matmul_x_is_column(const float* a, const float* b, float* c, int size) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= size || col >= size) return;
  float sum = 0.0f;
  for (int k = 0; k < size; k++) sum += a[row * size + k] * b[k * size + col];
  c[row * size + col] = sum;
}

// Each thread of a 16 by 16 block computes a square of results, so that it reuses what it loads.
template <int square>
__global__ void matmul_tiled(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                             int size) {
  constexpr int side = 16 * square;
  __shared__ float a_tile[side][16], b_tile[16][side];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * side + ty, col = blockIdx.x * side + tx;
  float sums[square][square] = {};
  for (int start = 0; start < size; start += 16) {
    for (int i = 0; i < square; i++) {
      a_tile[ty + 16 * i][tx] = a[(row + 16 * i) * size + start + tx];
      b_tile[ty][tx + 16 * i] = b[(start + ty) * size + col + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++) {
      for (int i = 0; i < square; i++) {
        for (int j = 0; j < square; j++) sums[i][j] += a_tile[ty + 16 * i][k] * b_tile[k][tx + 16 * j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < square; i++) {
    for (int j = 0; j < square; j++) c[(row + 16 * i) * size + col + 16 * j] = sums[i][j];
  }
}

// Each warp computes a square of fragments, so that it reuses what it loads.
template <int square>
__global__ void matmul_wmma(const half* a, const half* b, float* c, int size) {
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16 * square;
  const int col = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 16 * square;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_parts[square];
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_parts[square];
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[square][square];
  for (int i = 0; i < square; i++) {
    for (int j = 0; j < square; j++) wmma::fill_fragment(sums[i][j], 0.0f);
  }
  for (int k = 0; k < size; k += 16) {
    for (int i = 0; i < square; i++) {
      wmma::load_matrix_sync(a_parts[i], a + (row + 16 * i) * size + k, size);
      wmma::load_matrix_sync(b_parts[i], b + k * size + col + 16 * i, size);
    }
    for (int i = 0; i < square; i++) {
      for (int j = 0; j < square; j++) wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
    }
  }
  for (int i = 0; i < square; i++) {
    for (int j = 0; j < square; j++) {
      wmma::store_matrix_sync(c + (row + 16 * i) * size + col + 16 * j, sums[i][j], size,
                              wmma::mem_row_major);
    }
  }
}

__global__ void gravity_direct(const float4* bodies, float3* pulls, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float3 pull = {0.0f, 0.0f, 0.0f};
  for (int j = 0; j < count; j++) {
    if (j == i) continue;
    float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y, dz = bodies[j].z - bodies[i].z;
    float distance = sqrtf(dx * dx + dy * dy + dz * dz + 1e-4f);
    float strength = bodies[j].w / (distance * distance * distance);
    pull.x += strength * dx;
    pull.y += strength * dy;
    pull.z += strength * dz;
  }
  pulls[i] = pull;
}

__global__ void gravity_tiled(const float4* __restrict__ bodies, float3* __restrict__ pulls, int count) {
  __shared__ float4 others[128];
  const int i = blockIdx.x * 128 + threadIdx.x;
  const float4 self = bodies[i];
  float3 pull = {0.0f, 0.0f, 0.0f};
  for (int start = 0; start < count; start += 128) {
    others[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 128; j++) {
      float dx = others[j].x - self.x, dy = others[j].y - self.y, dz = others[j].z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f);
      float strength = others[j].w * inverse * inverse * inverse;
      pull.x += strength * dx;
      pull.y += strength * dy;
      pull.z += strength * dz;
    }
    __syncthreads();
  }
  pulls[i] = pull;
}

__global__ void haversine_floats(const float2* places, float2 home, float* kilometres, size_t count) {
  size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float north = sinf(0.5f * (places[i].x - home.x)), east = sinf(0.5f * (places[i].y - home.y));
  kilometres[i] = 12742.0f * asinf(sqrtf(north * north + cosf(places[i].x) * cosf(home.x) * east * east));
}

// The literals have no f, as is easily forgotten, so most of the work is in double precision.
__global__ void haversine_doubles(const float2* places, float2 home, float* kilometres, size_t count) {
  size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  double north = sin(0.5 * (places[i].x - home.x)), east = sin(0.5 * (places[i].y - home.y));
  kilometres[i] = 12742.0 * asin(sqrt(pow(north, 2.0) + cos(places[i].x) * cos(home.x) * pow(east, 2.0)));
}

// Runs of neighbouring threads follow the same model, so a run of 32 keeps a warp together.
template <int run>
__global__ void grow_populations(const float* in, float* out, int years) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float size = in[i];
  if (i / run % 2 == 0) {
    for (int year = 0; year < years; year++) size *= expf(1.5f * (1.0f - size));
  } else {
    for (int year = 0; year < years; year++) size = 2.5f * size / (1.0f + size * size);
  }
  out[i] = size;
}

int main() {
  const int size = 2048, cells = size * size;
  const float* numbers = random_floats(n);
  const float *a = numbers, *b = numbers + cells;
  float* out = zeros<float>(n / 2);
  TIMED(matmul_x_is_row<<<dim3(63, 63), dim3(16, 16)>>>(a, b, out, 1000));
  TIMED(matmul_x_is_column<<<dim3(63, 63), dim3(16, 16)>>>(a, b, out, 1000));
  TIMED(matmul_tiled<1><<<dim3(size / 16, size / 16), dim3(16, 16)>>>(a, b, out, size));
  TIMED(matmul_tiled<4><<<dim3(size / 64, size / 64), dim3(16, 16)>>>(a, b, out, size));

  // Setting the bits directly gives halves from 0.5 to 1 without a slow conversion on the host.
  const auto pair_at = [](size_t i) { return (scrambled(i) & 0x03ff03ffu) | 0x38003800u; };
  const half* half_a = reinterpret_cast<const half*>(filled<unsigned>(cells, pair_at));
  const half* half_b = half_a + cells;
  TIMED(matmul_wmma<1><<<dim3(size / 64, size / 64), dim3(128, 4)>>>(half_a, half_b, out, size));
  TIMED(matmul_wmma<2><<<dim3(size / 64, size / 64), dim3(64, 2)>>>(half_a, half_b, out, size));

  const int count = 32'768;
  const auto* bodies = reinterpret_cast<const float4*>(numbers);
  float3* pulls = zeros<float3>(count);
  TIMED(gravity_direct<<<count / 256, 256>>>(bodies, pulls, count));
  TIMED(gravity_tiled<<<count / 128, 128>>>(bodies, pulls, count));

  const auto* places = reinterpret_cast<const float2*>(numbers);
  const float2 home = {0.9f, 0.2f};
  TIMED(haversine_floats<<<grid / 2, block>>>(places, home, out, n / 2));
  TIMED(haversine_doubles<<<grid / 2, block>>>(places, home, out, n / 2));

  TIMED(grow_populations<1><<<grid / 4, block>>>(numbers, out, 100));
  TIMED(grow_populations<32><<<grid / 4, block>>>(numbers, out, 100));
  return finish();
}
