// Day 8: sum an array with one atomic addition per value, so all the GPU's threads queue at one address.
#include <ladder/problems/sum.hpp>

__global__ void sum_atomic(const int* values, long long* total, size_t count) {
  // practice: There is a thread for each value, and perhaps a few more. Add this thread's to `*total`, which
  //   starts at 0, so that no addition is lost. ladder::atomic_add takes an address and a value.
  // budget atomic: requests 1, atomics 32
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // `*total += value` is a load, an add and a store, and other threads would store in between.
  if (index < count) ladder::atomic_add(total, values[index]);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Sum> exercise(argc, argv);
  exercise.rung("atomic", ladder::any_blocks, [](ladder::Sum& sum, unsigned block) {
    // Clearing the total is part of the job, so it is timed. Async joins the GPU's queue, as a launch does.
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_atomic<<<ladder::blocks_for(sum.count, block), block>>>(sum.values, sum.total, sum.count);
  });
  return exercise.run();
}
