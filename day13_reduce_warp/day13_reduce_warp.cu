// Day 13: finish the tree inside one warp, then replace it with shuffles, then give each thread more to load.
#include <ladder/problems/sum.hpp>

// Day 12's load: two values, a block apart.
__device__ int load_pair(const int* values, size_t count) {
  const size_t first = 2 * size_t{blockIdx.x} * blockDim.x + threadIdx.x, second = first + blockDim.x;
  return (first < count ? values[first] : 0) + (second < count ? values[second] : 0);
}

__global__ void sum_last_warp(const int* values, long long* total, size_t count) {
  // practice: Day 12's sum, starting from load_pair, but once 64 values are left the first warp finishes
  //   alone, with no barrier for the whole block. A block is a power of two from 64 up, with an int of shared
  //   memory for each thread.
  // budget last_warp: shared 4, conflicts 0, barriers 2.5, atomics 0.032
  extern __shared__ int partial[];
  const unsigned thread = threadIdx.x;
  partial[thread] = load_pair(values, count);
  __syncthreads();

  for (unsigned stride = blockDim.x / 2; stride > 32; stride /= 2) {
    if (thread < stride) partial[thread] += partial[thread + stride];
    __syncthreads();
  }
  if (thread >= 32) return;

  // One warp is left, so only its lanes must synchronise. They still must: lanes do not run in lock step.
  for (unsigned stride = 32; stride > 0; stride /= 2) {
    if (thread < stride) partial[thread] += partial[thread + stride];
    __syncwarp();
  }
  if (thread == 0) ladder::atomic_add(total, partial[0]);
  // end practice
}

// A shuffle reads another lane's register, with no memory and no barrier. Lane 0 gets the sum.
template <class T>
__device__ T warp_sum(T value) {
  // practice: Leave the sum of all 32 lanes' values in lane 0's `value`. __shfl_down_sync(mask, value, n)
  //   returns the value of the lane n further on; the mask has a bit for each lane that takes part.
  // budget shuffles: shared 0.6, barriers 0.5
  constexpr unsigned all_lanes = 0xffffffff;  // a bit for each lane that takes part
  for (unsigned stride = 16; stride > 0; stride /= 2) value += __shfl_down_sync(all_lanes, value, stride);
  // end practice
  return value;
}

// Each warp sums its own values, and the first warp sums the warps. Thread 0 gets the sum.
template <class T>
__device__ T block_sum(T value) {
  __shared__ T warp_sums[32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = warp_sum(value);
  if (lane == 0) warp_sums[warp] = value;
  __syncthreads();
  return warp == 0 ? warp_sum(lane < blockDim.x / 32 ? warp_sums[lane] : 0) : 0;
}

__global__ void sum_shuffles(const int* values, long long* total, size_t count) {
  const int sum = block_sum(load_pair(values, count));
  if (threadIdx.x == 0) ladder::atomic_add(total, sum);
}

// Nearly all the additions now happen in registers, between loads, so the tree's cost hardly matters.
__global__ void sum_int4(const int* values, long long* total, size_t count) {
  // practice: The grid has far fewer threads than values. Have each thread sum its share, loading an int4 at
  //   a time, and finish with block_sum and one atomic. `count` need not be a multiple of 4, and a block's
  //   sum may not fit in an int.
  // budget grid_stride_int4: requests 0.3, sectors 4, atomics 0.004
  const size_t start = size_t{blockIdx.x} * blockDim.x + threadIdx.x, stride = size_t{gridDim.x} * blockDim.x;
  const int4* vectors = reinterpret_cast<const int4*>(values);
  long long sum = 0;  // a block's values no longer fit an int
  for (size_t index = start; index < count / 4; index += stride) {
    const int4 four = vectors[index];
    sum += four.x + four.y + four.z + four.w;
  }
  const size_t leftover = count / 4 * 4 + start;  // At most three values are left after the last int4.
  if (leftover < count) sum += values[leftover];

  sum = block_sum(sum);
  if (threadIdx.x == 0) ladder::atomic_add(total, sum);
  // end practice
}

// Each thread sums enough values to pay for the tree. Measured: many short blocks beat a grid that just fills
// the GPU, since they keep every SM busy to the end.
constexpr unsigned values_per_thread = 32;

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Sum> exercise(argc, argv);
  // Blocks have at most 512 threads, as on day 12, because a block's sum is an int. 512 is also the default.
  // Measured: with 256 there are twice as many blocks, and they queue for the atomic on the total.
  constexpr ladder::Blocks tree_blocks = ladder::power_of_two_blocks.from(64).up_to(512).preferring(512);
  constexpr ladder::Blocks shuffle_blocks = ladder::whole_warp_blocks.up_to(512).preferring(512);
  exercise.rung("last_warp", tree_blocks, [](ladder::Sum& sum, unsigned block) {
    const unsigned grid = ladder::blocks_for(sum.count, 2 * block);
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_last_warp<<<grid, block, block * sizeof(int)>>>(sum.values, sum.total, sum.count);
  });
  exercise.rung("shuffles", shuffle_blocks, [](ladder::Sum& sum, unsigned block) {
    const unsigned grid = ladder::blocks_for(sum.count, 2 * block);
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_shuffles<<<grid, block>>>(sum.values, sum.total, sum.count);
  });
  exercise.rung("grid_stride_int4", ladder::whole_warp_blocks, [](ladder::Sum& sum, unsigned block) {
    const unsigned grid = ladder::blocks_for(sum.count, values_per_thread * block);
    cudaMemsetAsync(sum.total, 0, sizeof(long long));
    sum_int4<<<grid, block>>>(sum.values, sum.total, sum.count);
  });
  return exercise.run();
}
