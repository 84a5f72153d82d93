// Kernels whose accesses nvcc leaves as they are written, so that a card's counters must equal the source's.
// Each is launched once. `#pragma unroll 1` keeps nvcc from merging a loop's accesses.
#include <cstdio>
#include <vector>

constexpr int block = 256, blocks = 16, threads = block * blocks;

struct Point {
  float x, y, z;
};

struct Box {  // 16 bytes, but aligned to 4
  float left, top, right, bottom;
};

struct Particle {
  float x, y, z, charge, mass;
};

__constant__ float weights[8];
__device__ __align__(128) float table[1024];

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Widths of an access

__global__ void bytes_and_shorts(const unsigned char* in, short* out) {
  const int i = thread_index();
  out[i] = in[3 * i + 1];
}

__global__ void shifted_doubles(const double* in, double* out) {
  const int i = thread_index();
  out[2 * i] = in[i + 1];
}

__global__ void float2_to_int4(const float2* in, int4* out) {
  const int i = thread_index();
  const float2 pair = in[i];
  out[i] = make_int4(pair.x, pair.y, i, 1);
}

__global__ void twelve_byte_structs(const Point* in, Point* out) {
  const int i = thread_index();
  out[i] = in[i];
}

__global__ void unaligned_sixteen_byte_structs(const Box* in, Box* out) {
  const int i = thread_index();
  out[i] = in[i];
}

__global__ void field_of_structs(const Particle* in, Particle* out) {
  const int i = thread_index();
  out[i].charge = in[i].mass;
}

// Which lane goes where

__global__ void broadcast_reversed_gathered(const float* in, const int* places, float* out) {
  const int i = thread_index();
  out[threads - 1 - i] = in[blockIdx.x] + in[threads + places[i]];
}

__global__ void block_12_by_10(const float* in, float* out, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * width + y] = in[y * width + x];
}

__global__ void block_5_by_3_by_7(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  const int cell = (z * side + y) * side + x;
  out[cell] = in[cell];
}

__global__ void block_of_100_with_ragged_tail(const float* in, float* out, int count) {
  const int i = thread_index();
  if (i < count) out[i] = in[i];
}

// Control flow

// The arms differ in type, or nvcc would make one access of the two.
__global__ void if_and_else(const float* reals, const short* shorts, float* out, unsigned char* marks) {
  const int i = thread_index();
  if (i % 3 == 0) {
    out[i] = reals[2 * i];
  } else {
    marks[i] = shorts[i];
  }
}

__global__ void early_return(const int* places, const float* in, float* out) {
  const int i = thread_index();
  if (i % 128 >= 80) return;
  const int place = places[i];
  if (place % 4 == 0) return;
  out[i] = in[place];
}

__global__ void break_and_continue(const int* places, const float* in, float* out, int rounds) {
  const int i = thread_index();
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    const int place = places[round * threads + i];
    if (place % 5 == 0) break;
    if (place % 3 == 0) continue;
    sum += in[round * threads + i];
  }
  out[i] = sum;
}

__global__ void nested_uneven_loops(const float* in, float* out) {
  const int i = thread_index();
#pragma unroll 1
  for (int outer = 0; outer <= i % 3; ++outer) {
    float sum = 0;
#pragma unroll 1
    for (int inner = 0; inner < (i + outer) % 5; ++inner) sum += in[inner * threads + i];
    out[outer * threads + i] = sum;
  }
}

__device__ float fetch(const float* in, int place) { return in[place]; }
__device__ float fetch_two(const float* in, int i) { return fetch(in, threads + i) + fetch(in, 3 * i); }

__global__ void calls_under_a_branch(const float* in, float* out) {
  const int i = thread_index();
  float sum = 0;
  if (i % 64 < 20) sum = fetch_two(in, i);
  out[i] = sum + fetch(in, 4 * threads + i);
}

// Other ways to global memory

__global__ void constant_and_device_arrays(float* out) {
  const int i = thread_index();
  out[i] = weights[i % 8] * table[2 * i % 1024];
}

__global__ void read_only_cache(const float* in, float* out) {
  const int i = thread_index();
  out[i] = __ldg(&in[3 * i]);
}

// Shared memory

// Stores at one stride and loads at it too, from the slot of a thread in the next warp.
template <class T, int stride>
__device__ void pass_through_shared(const T* in, T* out) {
  __shared__ T slots[block * stride];
  const int i = thread_index();
  slots[threadIdx.x * stride] = in[i];
  __syncthreads();
  out[i] = slots[(threadIdx.x + 32) % block * stride];
}

// Each warp loads one slot.
template <class T>
__device__ void broadcast_from_shared(const T* in, T* out) {
  __shared__ T slots[block];
  const int i = thread_index();
  slots[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = slots[threadIdx.x / 32];
}

__global__ void shared_floats_stride_2(const float* in, float* out) {
  pass_through_shared<float, 2>(in, out);
}
__global__ void shared_floats_stride_3(const float* in, float* out) {
  pass_through_shared<float, 3>(in, out);
}
__global__ void shared_floats_stride_32(const float* in, float* out) {
  pass_through_shared<float, 32>(in, out);
}
__global__ void shared_bytes_contiguous(const char* in, char* out) { pass_through_shared<char, 1>(in, out); }
__global__ void shared_bytes_stride_16(const char* in, char* out) { pass_through_shared<char, 16>(in, out); }
__global__ void shared_doubles_contiguous(const double* in, double* out) {
  pass_through_shared<double, 1>(in, out);
}
__global__ void shared_doubles_stride_4(const double* in, double* out) {
  pass_through_shared<double, 4>(in, out);
}
__global__ void shared_doubles_broadcast(const double* in, double* out) { broadcast_from_shared(in, out); }
__global__ void shared_float4_contiguous(const float4* in, float4* out) {
  pass_through_shared<float4, 1>(in, out);
}
__global__ void shared_float4_stride_4(const float4* in, float4* out) {
  pass_through_shared<float4, 4>(in, out);
}
__global__ void shared_float4_broadcast(const float4* in, float4* out) { broadcast_from_shared(in, out); }

// Whole algorithms

constexpr int tile = 16;

// `in` has a border of one cell round the `side` by `side` cells of `out`.
__global__ void stencil_with_halo(const float* in, float* out, int side) {
  constexpr int padded = tile + 2;
  __shared__ float cells[padded][padded];
  const int left = blockIdx.x * tile, top = blockIdx.y * tile, x = threadIdx.x, y = threadIdx.y;
#pragma unroll 1
  for (int cell = y * tile + x; cell < padded * padded; cell += tile * tile) {
    cells[cell / padded][cell % padded] = in[(top + cell / padded) * (side + 2) + left + cell % padded];
  }
  __syncthreads();
  out[(top + y) * side + left + x] =
      cells[y][x + 1] + cells[y + 1][x] + cells[y + 1][x + 2] + cells[y + 2][x + 1];
}

// B's tile is kept transposed, so that there are conflicts to count.
__global__ void tiled_matmul(const float* a, const float* b, float* c, int side) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
#pragma unroll 1
  for (int start = 0; start < side; start += tile) {
    a_tile[y][x] = a[row * side + start + x];
    b_tile[x][y] = b[(start + y) * side + column];
    __syncthreads();
#pragma unroll 1
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[x][k];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

__global__ void brent_kung_scan(const float* in, float* out) {
  __shared__ float sums[block];
  const unsigned thread = threadIdx.x;
  sums[thread] = in[thread_index()];
  __syncthreads();
#pragma unroll 1
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    const unsigned right = (thread + 1) * 2 * stride - 1;
    if (right < blockDim.x) sums[right] += sums[right - stride];
    __syncthreads();
  }
#pragma unroll 1
  for (unsigned stride = blockDim.x / 4; stride > 0; stride /= 2) {
    const unsigned left = (thread + 1) * 2 * stride - 1;
    if (left + stride < blockDim.x) sums[left + stride] += sums[left];
    __syncthreads();
  }
  out[thread_index()] = sums[thread];
}

// Zeroed device memory, as whichever type a kernel asks for.
struct Zeros {
  static constexpr size_t bytes = 32 * threads;
  void* start;

  template <class T>
  operator T*() const {
    return static_cast<T*>(start);
  }
};

Zeros allocate_zeros() {
  void* start;
  cudaMalloc(&start, Zeros::bytes);
  cudaMemset(start, 0, Zeros::bytes);
  return {start};
}

int* upload_scattered_places(int count) {
  std::vector<int> places(count);
  for (int i = 0; i < count; ++i) places[i] = i * 2654435761u >> 22;
  int* copy;
  cudaMalloc(&copy, count * sizeof(int));
  cudaMemcpy(copy, places.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  constexpr int rounds = 6, side = 64;
  const Zeros in = allocate_zeros(), out = allocate_zeros(), second_out = allocate_zeros();
  const int* places = upload_scattered_places(rounds * threads);
  const dim3 tiles(side / tile, side / tile), tile_block(tile, tile);

  bytes_and_shorts<<<blocks, block>>>(in, out);
  shifted_doubles<<<blocks, block>>>(in, out);
  float2_to_int4<<<blocks, block>>>(in, out);
  twelve_byte_structs<<<blocks, block>>>(in, out);
  unaligned_sixteen_byte_structs<<<blocks, block>>>(in, out);
  field_of_structs<<<blocks, block>>>(in, out);

  broadcast_reversed_gathered<<<blocks, block>>>(in, places, out);
  block_12_by_10<<<dim3(5, 6), dim3(12, 10)>>>(in, out, 60);
  block_5_by_3_by_7<<<dim3(4, 7, 3), dim3(5, 3, 7)>>>(in, out, 21);
  block_of_100_with_ragged_tail<<<31, 100>>>(in, out, 3041);

  if_and_else<<<blocks, block>>>(in, in, out, second_out);
  early_return<<<blocks, block>>>(places, in, out);
  break_and_continue<<<blocks, block>>>(places, in, out, rounds);
  nested_uneven_loops<<<blocks, block>>>(in, out);
  calls_under_a_branch<<<blocks, block>>>(in, out);

  constant_and_device_arrays<<<blocks, block>>>(out);
  read_only_cache<<<blocks, block>>>(in, out);

  shared_floats_stride_2<<<blocks, block>>>(in, out);
  shared_floats_stride_3<<<blocks, block>>>(in, out);
  shared_floats_stride_32<<<blocks, block>>>(in, out);
  shared_bytes_contiguous<<<blocks, block>>>(in, out);
  shared_bytes_stride_16<<<blocks, block>>>(in, out);
  shared_doubles_contiguous<<<blocks, block>>>(in, out);
  shared_doubles_stride_4<<<blocks, block>>>(in, out);
  shared_doubles_broadcast<<<blocks, block>>>(in, out);
  shared_float4_contiguous<<<blocks, block>>>(in, out);
  shared_float4_stride_4<<<blocks, block>>>(in, out);
  shared_float4_broadcast<<<blocks, block>>>(in, out);

  stencil_with_halo<<<tiles, tile_block>>>(in, out, side);
  tiled_matmul<<<tiles, tile_block>>>(in, in, out, side);
  brent_kung_scan<<<blocks, block>>>(in, out);

  cudaDeviceSynchronize();
  const cudaError_t error = cudaGetLastError();
  std::puts(cudaGetErrorString(error));
  return error != cudaSuccess;
}
