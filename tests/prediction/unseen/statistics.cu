// Kernels that summarise or normalise: softmax, layer norms, dot products and counts of letters.
#include <cuda_fp16.h>

#include <cfloat>

#include "../kernels/timed.cuh"

__device__ float warp_sum(float value) {
  for (int mask = 16; mask > 0; mask >>= 1) value += __shfl_xor_sync(0xffffffff, value, mask);
  return value;
}

__global__ void softmax_thread_per_row(const float* in, float* out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float largest = -FLT_MAX, sum = 0.0f;
  for (int c = 0; c < cols; c++) largest = fmaxf(largest, in[row * cols + c]);
  for (int c = 0; c < cols; c++) sum += expf(in[row * cols + c] - largest);
  for (int c = 0; c < cols; c++) out[row * cols + c] = expf(in[row * cols + c] - largest) / sum;
}

__global__ void softmax_block_per_row(const float* in, float* out, int cols) {
  extern __shared__ float partial[];
  const float* x = in + static_cast<size_t>(blockIdx.x) * cols;
  float* y = out + static_cast<size_t>(blockIdx.x) * cols;
  int tid = threadIdx.x;

  float largest = -FLT_MAX;
  for (int c = tid; c < cols; c += blockDim.x) largest = fmaxf(largest, x[c]);
  partial[tid] = largest;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s) partial[tid] = fmaxf(partial[tid], partial[tid + s]);
    __syncthreads();
  }
  largest = partial[0];
  // Every thread must have read the maximum before the sums overwrite it.
  __syncthreads();

  float sum = 0.0f;
  for (int c = tid; c < cols; c += blockDim.x) {
    y[c] = expf(x[c] - largest);
    sum += y[c];
  }
  partial[tid] = sum;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s) partial[tid] += partial[tid + s];
    __syncthreads();
  }
  for (int c = tid; c < cols; c += blockDim.x) y[c] /= partial[0];
}

__global__ void layer_norm_floats(const float* __restrict__ in, const float* __restrict__ gain,
                                  float* __restrict__ out, int cols) {
  size_t row = blockIdx.x * blockDim.y + threadIdx.y;
  const float* x = in + row * cols;
  float sum = 0.0f, squares = 0.0f;
  for (int c = threadIdx.x; c < cols; c += 32) sum += x[c];
  float mean = warp_sum(sum) / cols;
  for (int c = threadIdx.x; c < cols; c += 32) squares += (x[c] - mean) * (x[c] - mean);
  float scale = rsqrtf(warp_sum(squares) / cols + 1e-5f);
  for (int c = threadIdx.x; c < cols; c += 32) out[row * cols + c] = (x[c] - mean) * scale * gain[c];
}

// The width is known when compiling, so that a warp can keep its row in registers.
template <int cols>
__global__ void layer_norm_halves(const __half2* __restrict__ in, const __half2* __restrict__ gain,
                                  __half2* __restrict__ out) {
  constexpr int pairs = cols / 64;
  const int first = (blockIdx.x * blockDim.y + threadIdx.y) * (cols / 2) + threadIdx.x;
  float2 x[pairs];
  float sum = 0.0f, squares = 0.0f;
#pragma unroll
  for (int k = 0; k < pairs; k++) {
    x[k] = __half22float2(in[first + 32 * k]);
    sum += x[k].x + x[k].y;
    squares += x[k].x * x[k].x + x[k].y * x[k].y;
  }
  const float mean = warp_sum(sum) / cols;
  const float scale = rsqrtf(warp_sum(squares) / cols - mean * mean + 1e-5f);
#pragma unroll
  for (int k = 0; k < pairs; k++) {
    const __half2 normal = __floats2half2_rn((x[k].x - mean) * scale, (x[k].y - mean) * scale);
    out[first + 32 * k] = __hmul2(normal, gain[threadIdx.x + 32 * k]);
  }
}

__global__ void dot_atomic_per_thread(const float* a, const float* b, float* result, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(result, a[i] * b[i]);
}

__global__ void dot_interleaved_tree(const float* a, const float* b, float* block_sums, unsigned count) {
  __shared__ float products[512];
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  products[tid] = i < count ? a[i] * b[i] : 0.0f;
  __syncthreads();
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (tid % (2 * gap) == 0) products[tid] += products[tid + gap];
    __syncthreads();
  }
  if (tid == 0) block_sums[blockIdx.x] = products[0];
}

// The argument is the size of the grid, so that each size has a name of its own.
template <int blocks>
__global__ void dot_grid_stride(const float* a, const float* b, float* result, int count) {
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blocks * blockDim.x) sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(result, sum);
}

__global__ void count_letters_global(const char* text, unsigned* counts, size_t length) {
  size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < length && text[i] >= 'a' && text[i] <= 'z') atomicAdd(&counts[text[i] - 'a'], 1);
}

__global__ void count_letters_shared(const char* text, unsigned* counts, size_t length) {
  __shared__ unsigned own_counts[26];
  if (threadIdx.x < 26) own_counts[threadIdx.x] = 0;
  __syncthreads();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x) {
    int letter = text[i] - 'a';
    if (letter >= 0 && letter < 26) atomicAdd(&own_counts[letter], 1);
  }
  __syncthreads();
  if (threadIdx.x < 26) atomicAdd(&counts[threadIdx.x], own_counts[threadIdx.x]);
}

int main() {
  const float* a = random_floats(n);
  const float* b = random_floats(n);
  float* out = zeros<float>(n);

  const int rows = 16'384, classes = 1000, width = 768;
  TIMED(softmax_thread_per_row<<<rows / 128, 128>>>(a, out, rows, classes));
  TIMED(softmax_block_per_row<<<rows, 256, 256 * sizeof(float)>>>(a, out, classes));

  // Setting the bits directly gives halves from 0.5 to 1 without a slow conversion on the host.
  const auto pair_at = [](size_t i) { return (scrambled(i) & 0x03ff03ffu) | 0x38003800u; };
  const auto* halves = reinterpret_cast<const __half2*>(filled<unsigned>(rows * width / 2, pair_at));
  const auto* half_gain = reinterpret_cast<const __half2*>(filled<unsigned>(width / 2, pair_at));
  __half2* half_out = zeros<__half2>(rows * width / 2);
  TIMED(layer_norm_floats<<<rows / 8, dim3(32, 8)>>>(a, b, out, width));
  TIMED(layer_norm_halves<768><<<rows / 4, dim3(32, 4)>>>(halves, half_gain, half_out));

  float* result = zeros<float>(1);
  TIMED(dot_atomic_per_thread<<<grid / 4, block>>>(a, b, result, n / 4));
  TIMED(dot_interleaved_tree<<<n / 512, 512>>>(a, b, out, n));
  TIMED(dot_grid_stride<16><<<16, 256>>>(a, b, result, n));
  TIMED(dot_grid_stride<2048><<<2048, 256>>>(a, b, result, n));

  static const char sentence[] =
      "a block of threads shares its memory, and every warp waits at the barrier. ";
  const size_t length = 12'000'000;
  const char* text =
      filled<char>(length, [](size_t i) { return sentence[scrambled(i) % (sizeof sentence - 1)]; });
  unsigned* counts = zeros<unsigned>(26);
  TIMED(count_letters_global<<<(length + 255) / 256, 256>>>(text, counts, length));
  TIMED(count_letters_shared<<<1056, 256>>>(text, counts, length));
  return finish();
}
