// Day 11: sum with sequential addressing, so that a warp's loads fall in 32 different banks.
#include <ladder/problems/sum.hpp>

__global__ void sum_sequential(const int* values, long long* total, size_t count) {
  // practice: Sum the block's values as a tree in which both the threads at work and the slots that they read
  //   are neighbours. The launch gives a thread and an int of shared memory for each value, in blocks of a
  //   power of two; the last may overhang. Add the result to `*total` with ladder::atomic_add.
  // budget sequential: sectors 4, shared 8, conflicts 0, divergence 1, atomics 0.125
  extern __shared__ int partial[];
  const unsigned thread = threadIdx.x;
  const size_t index = size_t{blockIdx.x} * blockDim.x + thread;
  partial[thread] = index < count ? values[index] : 0;
  __syncthreads();

  // Fold the upper half onto the lower: neighbouring threads, on neighbouring slots.
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (thread < stride) partial[thread] += partial[thread + stride];
    __syncthreads();
  }
  if (thread == 0) ladder::atomic_add(total, partial[0]);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Sum> exercise(argc, argv);
  exercise.rung("sequential", ladder::power_of_two_blocks, [](ladder::Sum& sum, unsigned block) {
    const unsigned grid = ladder::blocks_for(sum.count, block);
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_sequential<<<grid, block, block * sizeof(int)>>>(sum.values, sum.total, sum.count);
  });
  return exercise.run();
}
