// A histogram. The data decides where each thread writes, so the task is to keep threads from contending for
// the same counter.
#include "problem.hpp"

__device__ size_t thread_of_grid() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ size_t threads_in_grid() { return size_t{gridDim.x} * blockDim.x; }

__global__ void count_globally(const uint8_t* bytes, unsigned* counts, size_t count) {
  const size_t index = thread_of_grid();
  if (index < count) atomicAdd(counts + bytes[index], 1);
}

// The whole block must call clear and add_to_counts.
__device__ void clear(unsigned* counters, unsigned size) {
  for (unsigned i = threadIdx.x; i < size; i += blockDim.x) counters[i] = 0;
  __syncthreads();
}

__device__ void add_to_counts(const unsigned* own, unsigned* counts) {
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x) atomicAdd(counts + bin, own[bin]);
}

// Each block counts in its own histogram in shared memory, where an atomic never leaves the SM.
__global__ void count_privately(const uint8_t* bytes, unsigned* counts, size_t count) {
  // practice: Count the block's share of the bytes in shared memory, and then add those counts to `counts`.
  //   clear and add_to_counts, above, may help. The grid and its blocks are one-dimensional. There are
  //   usually far fewer threads than bytes, but a small input leaves spare threads.
  // budget privatised: requests 1.1, global_atomics 1
  __shared__ unsigned own[bins];
  clear(own, bins);
  for (size_t i = thread_of_grid(); i < count; i += threads_in_grid()) atomicAdd(own + bytes[i], 1);
  add_to_counts(own, counts);
  // end practice
}

// Loads of one byte leave too few bytes in flight to keep the memory busy. A batch loads 32 bytes for each
// thread.
constexpr unsigned loads_in_batch = 2, bytes_in_batch = loads_in_batch * sizeof(uint4);

// Calls tally(byte) for this thread's share of the bytes.
template <class Tally>
__device__ void for_each_byte(const uint8_t* bytes, size_t count, Tally tally) {
  // practice: Load a uint4 at a time, and take its 16 bytes apart with shifts. `count` need not be a multiple
  //   of 16. The grid and its blocks are one-dimensional, and a block is whole warps. There are usually far
  //   fewer threads than bytes, but a small input leaves spare threads.
  // budget vectorised, conflict_free: requests 0.1, sectors 1.1
  const auto tally_word = [&](unsigned word) {
#pragma unroll
    for (unsigned shift = 0; shift < 32; shift += 8) tally(word >> shift & 0xff);
  };
  // A warp takes whole batches together, so that its lanes' loads lie side by side.
  const size_t whole_batches = count / (32 * bytes_in_batch) * 32;
  const unsigned lane = threadIdx.x % 32;
  for (size_t batch = thread_of_grid(); batch < whole_batches; batch += threads_in_grid()) {
    const uint4* first = reinterpret_cast<const uint4*>(bytes) + (batch - lane) * loads_in_batch + lane;
    uint4 loaded[loads_in_batch];
#pragma unroll
    for (unsigned i = 0; i < loads_in_batch; ++i) loaded[i] = first[32 * i];
#pragma unroll
    for (const uint4& words : loaded) {
      tally_word(words.x);
      tally_word(words.y);
      tally_word(words.z);
      tally_word(words.w);
    }
  }
  for (size_t i = whole_batches * bytes_in_batch + thread_of_grid(); i < count; i += threads_in_grid())
    tally(bytes[i]);
  // end practice
}

__global__ void count_vectors(const uint8_t* bytes, unsigned* counts, size_t count) {
  __shared__ unsigned own[bins];
  clear(own, bins);
  for_each_byte(bytes, count, [&](unsigned byte) { atomicAdd(own + byte, 1); });
  add_to_counts(own, counts);
}

// A bin is a row of 32 counters, one in each bank, and each lane uses only its own column. So a warp has no
// bank conflicts, whatever the bytes are. Other warps use the same columns, so the addition must still be
// atomic.
__global__ void count_by_lane(const uint8_t* bytes, unsigned* counts, size_t count) {
  __shared__ unsigned own[bins * 32];
  clear(own, bins * 32);
  unsigned* column = own + threadIdx.x % 32;
  for_each_byte(bytes, count, [=](unsigned byte) { atomicAdd(column + byte * 32, 1); });
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    unsigned sum = 0;
    for (unsigned i = 0; i < 32; ++i) sum += own[bin * 32 + (bin + i) % 32];  // a different bank per lane
    atomicAdd(counts + bin, sum);
  }
}

// Every block must clear and add up its counters, so the grid has only enough blocks to fill the GPU.
unsigned grid_for(size_t count, unsigned block) {
  return std::min(ladder::blocks_for(count, block * bytes_in_batch), ladder::blocks_to_fill_device(block));
}

void clear_counts(Histogram& histogram) { cudaMemsetAsync(histogram.counts, 0, bins * sizeof(unsigned)); }

int main(int argc, char** argv) {
  ladder::Exercise<Histogram> exercise(argc, argv);
  constexpr ladder::Blocks large_blocks = ladder::whole_warp_blocks.preferring(1024);
  exercise.rung("global_atomics", ladder::any_blocks, [](Histogram& h, unsigned block) {
    clear_counts(h);
    count_globally<<<ladder::blocks_for(h.count, block), block>>>(h.bytes, h.counts, h.count);
  });
  exercise.rung("privatised", ladder::any_blocks.preferring(1024), [](Histogram& h, unsigned block) {
    clear_counts(h);
    count_privately<<<grid_for(h.count, block), block>>>(h.bytes, h.counts, h.count);
  });
  exercise.rung("vectorised", large_blocks, [](Histogram& h, unsigned block) {
    clear_counts(h);
    count_vectors<<<grid_for(h.count, block), block>>>(h.bytes, h.counts, h.count);
  });
  exercise.rung("conflict_free", large_blocks, [](Histogram& h, unsigned block) {
    clear_counts(h);
    count_by_lane<<<grid_for(h.count, block), block>>>(h.bytes, h.counts, h.count);
  });
  return exercise.run();
}
