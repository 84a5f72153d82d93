// Day 10: the same tree as day 9's, with the work handed to the first threads so that whole warps can rest.
#include <ladder/problems/sum.hpp>

__global__ void sum_strided(const int* values, long long* total, size_t count) {
  // practice: Sum the block's values with day 9's tree, but have the block's first threads do each step's
  //   additions. The launch is day 9's: a thread and an int of shared memory for each value, in blocks of a
  //   power of two. Add the result to `*total` with ladder::atomic_add.
  // budget strided: sectors 4, shared 8, divergence 1, atomics 0.125
  extern __shared__ int partial[];
  const unsigned thread = threadIdx.x;
  const size_t index = size_t{blockIdx.x} * blockDim.x + thread;
  partial[thread] = index < count ? values[index] : 0;
  __syncthreads();

  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    // Neighbouring threads now work together, but on slots 2 * stride apart, which share banks.
    const unsigned slot = 2 * stride * thread;
    if (slot < blockDim.x) partial[slot] += partial[slot + stride];
    __syncthreads();
  }
  if (thread == 0) ladder::atomic_add(total, partial[0]);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Sum> exercise(argc, argv);
  exercise.rung("strided", ladder::power_of_two_blocks, [](ladder::Sum& sum, unsigned block) {
    const unsigned grid = ladder::blocks_for(sum.count, block);
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_strided<<<grid, block, block * sizeof(int)>>>(sum.values, sum.total, sum.count);
  });
  return exercise.run();
}
