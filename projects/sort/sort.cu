// Sorting: by a fixed network of comparisons, which suits threads, and by digits, which suits the memory.
#include <bit>

#include "onesweep.cuh"
#include "problem.hpp"
#include "radix.cuh"

void sort_on_host(Sort& sort) {
  if (sort.count > ladder::two_to_the(29)) throw ladder::Skip("would take minutes");
  std::copy_n(sort.host_keys, sort.count, sort.host_sorted);
  std::sort(sort.host_sorted, sort.host_sorted + sort.count);
}

// A bitonic sort merges sorted runs, two by two. The first step of a merge compares each key with its mirror
// image in the other run, and the later ones with the key `stride` further on. The smaller key always goes
// first, so infinite keys past the end would never move. Pairs that reach past the end can therefore be
// skipped, and any count works.
template <class Index>
__device__ void order_pair(int* keys, Index count, Index pair, Index stride, bool is_first_step) {
  const Index low = 2 * pair - (pair & (stride - 1));
  const Index high = is_first_step ? low ^ (2 * stride - 1) : low + stride;
  if (high >= count) return;
  const int a = keys[low], b = keys[high];
  keys[low] = min(a, b);
  keys[high] = max(a, b);
}

__global__ void bitonic_step(int* keys, size_t count, size_t stride, bool is_first_step) {
  order_pair(keys, count, size_t{blockIdx.x} * blockDim.x + threadIdx.x, stride, is_first_step);
}

// Launches the steps that merge runs of `run` keys, from the widest stride down to `least_stride`.
void merge_in_global(Sort& sort, size_t run, size_t least_stride, unsigned block) {
  const unsigned grid = ladder::blocks_for(std::bit_ceil(sort.count) / 2, block);
  for (size_t stride = run; stride >= least_stride; stride /= 2)
    bitonic_step<<<grid, block>>>(sort.sorted, sort.count, stride, stride == run);
}

void bitonic_global(Sort& sort, unsigned block) {
  cudaMemcpyAsync(sort.sorted, sort.keys, sort.count * sizeof(int), cudaMemcpyDeviceToDevice);
  for (size_t run = 1; run < sort.count; run *= 2) merge_in_global(sort, run, 1, block);
}

// A step whose stride is at most the block's size stays within a chunk of twice that many keys. This does all
// such steps of the merges from `first_run` to `last_run`, with one trip to memory.
__global__ void merge_in_shared(const int* in, int* out, size_t count, size_t first_run, size_t last_run) {
  // practice: Copy the block's chunk of `in` to shared memory. For each run from first_run to last_run,
  //   doubling, call order_pair for the strides from min(run, blockDim.x) down to 1. Then copy the chunk to
  //   `out`. order_pair's three indices have one type. Each one-dimensional block has a chunk of 2 *
  //   blockDim.x keys, a pair for each thread, and the launch provides dynamic shared memory for that many
  //   ints. The last chunk may be short, which leaves spare threads.
  // budget bitonic_shared: requests 31
  extern __shared__ int chunk[];
  const size_t first = 2 * size_t{blockIdx.x} * blockDim.x;
  const unsigned present = min(count - first, 2 * size_t{blockDim.x});
  for (unsigned i = threadIdx.x; i < present; i += blockDim.x) chunk[i] = in[first + i];
  __syncthreads();
  for (size_t run = first_run; run <= last_run; run *= 2) {
    for (unsigned stride = min(run, size_t{blockDim.x}); stride > 0; stride /= 2) {
      order_pair(chunk, present, threadIdx.x, stride, stride == run);
      __syncthreads();
    }
  }
  for (unsigned i = threadIdx.x; i < present; i += blockDim.x) out[first + i] = chunk[i];
  // end practice
}

void bitonic_shared(Sort& sort, unsigned block) {
  const size_t chunk = 2 * block, bytes = chunk * sizeof(int);
  const unsigned grid = ladder::blocks_for(sort.count, chunk);
  merge_in_shared<<<grid, block, bytes>>>(sort.keys, sort.sorted, sort.count, 1, block);
  for (size_t run = chunk; run < sort.count; run *= 2) {
    merge_in_global(sort, run, chunk, block);
    merge_in_shared<<<grid, block, bytes>>>(sort.sorted, sort.sorted, sort.count, run, run);
  }
}

int main(int argc, char** argv) {
  ladder::Exercise<Sort> exercise(argc, argv);
  exercise.host_rung("std_sort", sort_on_host);
  exercise.rung("bitonic_global", ladder::any_blocks.from(32), bitonic_global);
  exercise.rung("bitonic_shared", ladder::power_of_two_blocks.from(32).preferring(1024), bitonic_shared);
  exercise.rung("lsd_radix", ladder::blocks_of(digits), [](Sort& sort, unsigned) {
    sort.has_wide_places ? radix_sort<unsigned long long>(sort) : radix_sort<unsigned>(sort);
  });
  exercise.rung("onesweep", ladder::blocks_of(digits), [](Sort& sort, unsigned) {
    sort.has_wide_places ? onesweep<unsigned long long>(sort) : onesweep<unsigned>(sort);
  });
  return exercise.run();
}
