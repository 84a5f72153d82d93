// Day 9: each block sums its values as a tree in shared memory, and makes one atomic addition.
#include <ladder/problems/sum.hpp>

__global__ void sum_interleaved(const int* values, long long* total, size_t count) {
  // practice: Sum the block's values as a tree that adds neighbours, then neighbouring pairs, and so on, and
  //   add the result to `*total` with ladder::atomic_add. There is a thread for each value, and perhaps a few
  //   more. A block is a power of two, and the launch gives it an int of shared memory for each thread.
  // budget interleaved: sectors 4, shared 24, atomics 0.125

  // An int for each thread. `extern` leaves the size to the launch, whose third parameter gives it in bytes.
  // Values lie within ±2^20, so a block's sum fits in one.
  extern __shared__ int partial[];
  const unsigned thread = threadIdx.x;
  const size_t index = size_t{blockIdx.x} * blockDim.x + thread;
  partial[thread] = index < count ? values[index] : 0;  // a thread past the end stays, to reach the barriers
  __syncthreads();

  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    // The threads at work are spread over every warp, and the rest of each warp waits for them.
    if (thread % (2 * stride) == 0) partial[thread] += partial[thread + stride];
    __syncthreads();  // the next step reads what this one wrote
  }
  if (thread == 0) ladder::atomic_add(total, partial[0]);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Sum> exercise(argc, argv);
  exercise.rung("interleaved", ladder::power_of_two_blocks, [](ladder::Sum& sum, unsigned block) {
    const unsigned grid = ladder::blocks_for(sum.count, block);
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_interleaved<<<grid, block, block * sizeof(int)>>>(sum.values, sum.total, sum.count);
  });
  return exercise.run();
}
