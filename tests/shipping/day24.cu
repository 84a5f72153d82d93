// The day that test_clone.py adds to the course: each warp sums its values, and adds that to the total.
#include <ladder/problems/sum.hpp>
#include <ladder/warp.hpp>

__global__ void sum_by_warps(const int* values, long long* total, size_t count) {
  // practice: Sum each warp's values, with one atomic for the warp.
  // budget warp_totals: atomics 1
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int of_warp = ladder::sum_of_lanes(index < count ? values[index] : 0);
  if (threadIdx.x % 32 == 0) ladder::atomic_add(total, of_warp);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Sum> exercise(argc, argv);
  exercise.rung("warp_totals", ladder::whole_warp_blocks, [](ladder::Sum& sum, unsigned block) {
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_by_warps<<<ladder::blocks_for(sum.count, block), block>>>(sum.values, sum.total, sum.count);
  });
  return exercise.run();
}
