// Sums, counts and histograms, with more or fewer threads on each address.
#include "timed.cuh"

__global__ void sum_by_thread(const float* in, float* total) { atomicAdd(total, in[thread_number()]); }

__global__ void sum_by_warp(const float* in, float* total) {
  float sum = in[thread_number()];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void sum_in_shared(const float* in, float* total) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[thread_number()]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void count_large(const float* in, unsigned* count) {
  if (in[thread_number()] > 0.5f) atomicAdd(count, 1);
}

__global__ void find_largest(const unsigned* in, unsigned* largest) {
  atomicMax(largest, in[thread_number()]);
}

template <int bins>
__global__ void histogram(const unsigned* in, unsigned* counts) {
  atomicAdd(&counts[in[thread_number()] % bins], 1);
}

template <int bins>
__global__ void histogram_in_shared(const unsigned* in, unsigned* counts, int count) {
  __shared__ unsigned own[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  for (int i = thread_number(); i < count; i += gridDim.x * blockDim.x) atomicAdd(&own[in[i] % bins], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) atomicAdd(&counts[bin], own[bin]);
}

__global__ void add_elementwise(const float* in, float* out) {
  atomicAdd(&out[thread_number()], in[thread_number()]);
}

__global__ void sum_columns(const float* in, float* sums) {
  atomicAdd(&sums[thread_number() % 1024], in[thread_number()]);
}

int main() {
  const float* floats = random_floats(n);
  const unsigned* words = random_words(n);
  float* sums = zeros<float>(n);
  unsigned* counts = zeros<unsigned>(n);
  TIMED(sum_by_thread<<<grid / 4, block>>>(floats, sums));
  TIMED(sum_by_warp<<<grid, block>>>(floats, sums));
  TIMED(sum_in_shared<<<grid, block>>>(floats, sums));
  TIMED(count_large<<<grid, block>>>(floats, counts));
  TIMED(find_largest<<<grid, block>>>(words, counts));
  TIMED(histogram<16><<<grid, block>>>(words, counts));
  TIMED(histogram<1024><<<grid, block>>>(words, counts));
  TIMED(histogram<1048576><<<grid, block>>>(words, counts));
  TIMED(histogram_in_shared<16><<<1024, block>>>(words, counts, n));
  TIMED(histogram_in_shared<256><<<grid, block>>>(words, counts, n));
  TIMED(add_elementwise<<<grid, block>>>(floats, sums));
  TIMED(sum_columns<<<grid, block>>>(floats, sums));
  return finish();
}
