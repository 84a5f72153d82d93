// Day 12: each thread adds two values as it loads them, so that no thread is idle from the start.
#include <ladder/problems/sum.hpp>

__global__ void sum_add_on_load(const int* values, long long* total, size_t count) {
  // practice: Day 11's sum, but a block now has twice as many values as threads, and still one int of shared
  //   memory for each thread. Keep the loads coalesced, and mind that either may lie past the end.
  // budget add_on_load: sectors 4, shared 5, conflicts 0, atomics 0.0625
  extern __shared__ int partial[];
  const unsigned thread = threadIdx.x;
  // The two values are a block apart, so each of the two loads still reads neighbouring ints.
  const size_t first = 2 * size_t{blockIdx.x} * blockDim.x + thread, second = first + blockDim.x;
  partial[thread] = (first < count ? values[first] : 0) + (second < count ? values[second] : 0);
  __syncthreads();

  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (thread < stride) partial[thread] += partial[thread + stride];
    __syncthreads();
  }
  if (thread == 0) ladder::atomic_add(total, partial[0]);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Sum> exercise(argc, argv);
  // A block of 1,024 would sum 2,048 values of up to 2^20, which is one too many for an int.
  exercise.rung("add_on_load", ladder::power_of_two_blocks.up_to(512), [](ladder::Sum& sum, unsigned block) {
    const unsigned grid = ladder::blocks_for(sum.count, 2 * block);
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_add_on_load<<<grid, block, block * sizeof(int)>>>(sum.values, sum.total, sum.count);
  });
  return exercise.run();
}
