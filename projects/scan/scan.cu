// Running sums, also called a scan. Each sum depends on the one before, and yet they can be found in
// parallel.
#include "look_back.cuh"
#include "one_wave.cuh"
#include "problem.hpp"
#include "three_phase.cuh"

// A BlockScan scans one word for each thread, in shared memory. The block has passed a barrier just before
// the call, and the function must have another after its last write.
using BlockScan = void(unsigned* words);

// After the step with stride s, each word is the sum of the 2s values that end there.
__device__ void hillis_steele(unsigned* words) {
  // practice: Scan the block's words in place. At each step, every thread adds the word `stride` places to
  //   its left, if there is one, and then the stride doubles. The block is one-dimensional, and `words` is
  //   dynamic shared memory with a word for each thread. Spare threads take part too, with words of 0.
  // budget hillis_steele: shared 24, conflicts 0
  const unsigned thread = threadIdx.x;
  unsigned sum = words[thread];
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    if (thread >= stride) sum += words[thread - stride];
    __syncthreads();  // no thread may overwrite a word that another has yet to read
    words[thread] = sum;
    __syncthreads();
  }
  // end practice
}

// Brent and Kung's tree does two additions for each value, however many there are.
__device__ void brent_kung(unsigned* words) {
  // practice: Scan the block's words in place with a tree, in which the threads that have work stay next to
  //   each other. Going up, leave the sum of each aligned run of 2, 4, 8... words in its last word. Coming
  //   down, pass those sums on to the middle of the next run. The block is one-dimensional and a power of
  //   two, and `words` is dynamic shared memory with a word for each thread. Spare threads take part too,
  //   with words of 0.
  // budget work_efficient: shared 14
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    const unsigned last = 2 * stride * (threadIdx.x + 1) - 1;
    if (last < blockDim.x) words[last] += words[last - stride];
    __syncthreads();
  }
  for (unsigned stride = blockDim.x / 4; stride > 0; stride /= 2) {
    const unsigned last = 2 * stride * (threadIdx.x + 1) - 1;
    if (last + stride < blockDim.x) words[last + stride] += words[last];
    __syncthreads();
  }
  // end practice
}

template <BlockScan scan_words>
__global__ void scan_blocks(const unsigned* values, unsigned* sums, unsigned* totals, size_t count) {
  extern __shared__ unsigned words[];
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  words[threadIdx.x] = index < count ? values[index] : 0;
  __syncthreads();
  scan_words(words);
  if (index < count) sums[index] = words[threadIdx.x];
  if (threadIdx.x == 0) totals[blockIdx.x] = words[blockDim.x - 1];
}

// The first block has nothing before it, so this grid starts at the second.
__global__ void add_earlier_blocks(unsigned* sums, const unsigned* scanned_totals, size_t count) {
  const size_t index = (size_t{blockIdx.x} + 1) * blockDim.x + threadIdx.x;
  if (index < count) sums[index] += scanned_totals[blockIdx.x];
}

// Each block still needs the sum of all earlier blocks. Scanning the blocks' totals gives those sums, and is
// the same problem, only smaller.
template <BlockScan scan_words>
void scan_by_levels(const unsigned* values, unsigned* sums, unsigned* totals, size_t count, unsigned block) {
  const unsigned grid = ladder::blocks_for(count, block);
  scan_blocks<scan_words><<<grid, block, block * sizeof(unsigned)>>>(values, sums, totals, count);
  if (grid == 1) return;
  scan_by_levels<scan_words>(totals, totals, totals + grid, grid, block);
  add_earlier_blocks<<<grid - 1, block>>>(sums, totals, count);
}

// Many blocks poll the latest statuses while others write them, and L2 serves the requests for one cache line
// in turn. So it pays to give each status its own cache line.
template <unsigned spacing>
void scan_looking_back(Scan& scan, unsigned block) {
  const unsigned tiles = ladder::blocks_for(scan.count, block * values_each), words = tiles * spacing;
  cudaMemsetAsync(scan.statuses, 0, (words + 1) * sizeof(Status));
  scan_in_one_pass<spacing>
      <<<tiles, block>>>(scan.values, scan.sums, scan.count, scan.statuses, scan.statuses + words);
}

// The rule: share the values evenly among the SMs, and look back only if a share is too much for one block.
void scan_any_size(Scan& scan, unsigned largest_block) {
  const unsigned sms = ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  const unsigned warps = ladder::blocks_for(scan.count, size_t{sms} * 32 * values_each);
  if (warps > largest_block / 32) return scan_looking_back<words_in_line>(scan, largest_block);
  const unsigned block =
      std::min(std::max(32 * warps, 128u), largest_block);  // The barrier is quicker with fewer blocks.
  cudaLaunchAttribute cooperative{.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
  const cudaLaunchConfig_t launch{.gridDim = ladder::blocks_for(scan.count, size_t{block} * values_each),
                                  .blockDim = block,
                                  .attrs = &cooperative,
                                  .numAttrs = 1};
  ladder::check(
      cudaLaunchKernelEx(&launch, scan_in_one_wave, scan.values, scan.sums, scan.count, scan.totals));
}

int main(int argc, char** argv) {
  ladder::Exercise<Scan> exercise(argc, argv);
  exercise.rung("hillis_steele", ladder::any_blocks.from(32), [](Scan& scan, unsigned block) {
    scan_by_levels<hillis_steele>(scan.values, scan.sums, scan.totals, scan.count, block);
  });
  exercise.rung("work_efficient", ladder::power_of_two_blocks.from(32), [](Scan& scan, unsigned block) {
    scan_by_levels<brent_kung>(scan.values, scan.sums, scan.totals, scan.count, block);
  });
  exercise.rung("three_phase", ladder::whole_warp_blocks, [](Scan& scan, unsigned block) {
    const unsigned tiles = ladder::blocks_for(scan.count, block * values_each);
    ladder::part("sum tiles");
    sum_tiles<<<tiles, block>>>(scan.values, scan.totals, scan.count);
    ladder::part("scan totals");
    scan_totals<<<1, block>>>(scan.totals, tiles);
    ladder::part("scan tiles");
    scan_tiles<<<tiles, block>>>(scan.values, scan.totals, scan.sums, scan.count);
  });
  constexpr ladder::Blocks large_blocks = ladder::whole_warp_blocks.preferring(1024);  // for fewer statuses
  exercise.rung("look_back", large_blocks, scan_looking_back<1>);
  exercise.rung("spaced_statuses", large_blocks, scan_looking_back<words_in_line>);
  exercise.rung("any_size", large_blocks, scan_any_size);
  return exercise.run();
}
