// The softmax of each row of a matrix. exp(89) overflows a float, so every rung subtracts the row's maximum
// from each score first. That divides every power and their sum by the same number, and leaves the result
// unchanged.
#include "one_read.cuh"
#include "online.cuh"
#include "problem.hpp"

__global__ void softmax_by_thread(const float* in, float* out, size_t rows, size_t columns) {
  const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  in += row * columns, out += row * columns;

  float most = -FLT_MAX, sum = 0;
  for (size_t i = 0; i < columns; ++i) most = fmaxf(most, in[i]);
  for (size_t i = 0; i < columns; ++i) sum += __expf(in[i] - most);
  for (size_t i = 0; i < columns; ++i) out[i] = __expf(in[i] - most) * inverse(sum);
}

// A warp's lanes read neighbouring scores, so their loads are coalesced.
__global__ void softmax_by_warp(const float* in, float* out, size_t rows, size_t columns) {
  // practice: Give each warp a row. The grid and its blocks are one-dimensional, and a block is whole warps.
  //   The last block may have spare warps. ladder::max_in_all_lanes, ladder::sum_in_all_lanes and inverse may
  //   help. Scores may be huge or -inf, and a row of nothing but -inf must become zeros.
  // budget warp_per_row: sectors 17
  const size_t row = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) / 32;
  if (row >= rows) return;
  in += row * columns, out += row * columns;
  const unsigned lane = threadIdx.x % 32;

  float most = -FLT_MAX, sum = 0;
  for (size_t i = lane; i < columns; i += 32) most = fmaxf(most, in[i]);
  most = ladder::max_in_all_lanes(most);
  for (size_t i = lane; i < columns; i += 32) sum += __expf(in[i] - most);
  sum = ladder::sum_in_all_lanes(sum);
  for (size_t i = lane; i < columns; i += 32) out[i] = __expf(in[i] - most) * inverse(sum);
  // end practice
}

// Reduces within each warp, and then over the warps' results. Every thread gets the result.
template <float (*reduce_warp)(float)>
__device__ float reduce_block(float value, float neutral) {
  __shared__ float of_warps[32];
  const unsigned lane = threadIdx.x % 32;
  value = reduce_warp(value);
  if (lane == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  return reduce_warp(lane < blockDim.x / 32 ? of_warps[lane] : neutral);
}

// With a block for each row, fewer rows are under way at once. So a row is more likely to be in the cache
// still when it is read again.
__global__ void softmax_by_block(const float* in, float* out, size_t columns) {
  in += blockIdx.x * columns, out += blockIdx.x * columns;

  float most = -FLT_MAX, sum = 0;
  for (size_t i = threadIdx.x; i < columns; i += blockDim.x) most = fmaxf(most, in[i]);
  most = reduce_block<ladder::max_in_all_lanes>(most, -FLT_MAX);
  for (size_t i = threadIdx.x; i < columns; i += blockDim.x) sum += __expf(in[i] - most);
  sum = reduce_block<ladder::sum_in_all_lanes>(sum, 0);
  for (size_t i = threadIdx.x; i < columns; i += blockDim.x) out[i] = __expf(in[i] - most) * inverse(sum);
}

// The sum need not wait for the maximum. It can use the maximum so far, and be rescaled when that grows.
__global__ void softmax_online(const float* in, float* out, size_t columns) {
  in += blockIdx.x * columns, out += blockIdx.x * columns;
  // practice: The block has one row, at `in` and `out`, and is whole warps in a line. Read each score only
  //   twice: once for the maximum and the sum together, and once to write. Partial and over_block are in
  //   online.cuh.
  // budget online: sectors 13
  Partial own = Partial::of_nothing();
  for (size_t i = threadIdx.x; i < columns; i += blockDim.x) own = own.with(in[i]);
  const Partial whole = over_block(own);
  for (size_t i = threadIdx.x; i < columns; i += blockDim.x) out[i] = whole.probability_of(in[i]);
  // end practice
}

int main(int argc, char** argv) {
  using ladder::blocks_for, ladder::whole_warp_blocks;
  ladder::Exercise<Softmax> exercise(argc, argv);
  exercise.rung("thread_per_row", ladder::any_blocks, [](Softmax& s, unsigned block) {
    softmax_by_thread<<<blocks_for(s.rows, block), block>>>(s.in, s.out, s.rows, s.columns);
  });
  exercise.rung("warp_per_row", whole_warp_blocks, [](Softmax& s, unsigned block) {
    softmax_by_warp<<<blocks_for(s.rows, block / 32), block>>>(s.in, s.out, s.rows, s.columns);
  });
  exercise.rung("block_per_row", whole_warp_blocks, [](Softmax& s, unsigned block) {
    softmax_by_block<<<blocks_for(s.rows, 1), block>>>(s.in, s.out, s.columns);
  });
  exercise.rung("online", whole_warp_blocks, [](Softmax& s, unsigned block) {
    softmax_online<<<blocks_for(s.rows, 1), block>>>(s.in, s.out, s.columns);
  });
  // For these two the block is a limit. They use fewer threads if those can keep the row.
  exercise.rung("one_read", whole_warp_blocks.preferring(1024), one_read);
  exercise.rung("cluster", whole_warp_blocks.preferring(512), in_clusters);
  return exercise.run();
}
