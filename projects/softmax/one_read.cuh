// The rungs `one_read` and `cluster`, which keep a row in registers between reading it and writing it.
#pragma once

#include <cooperative_groups.h>

#include <algorithm>

#include "online.cuh"
#include "problem.hpp"

// ---- A row as vectors ----

// A float4 must start at a multiple of 16 bytes, and a row need not. So a row is a *head* of up to three
// floats, then whole vectors, and then a *tail* of up to three more.
struct RowLayout {
  __device__ RowLayout(size_t row, size_t columns)
      : start(row * columns),
        head(min(-start % 4, columns)),
        vectors((columns - head) / 4),
        singles(columns - 4 * vectors) {}

  // Returns the index of one of the floats in the head and the tail.
  __device__ size_t single(unsigned which) const { return start + which + (which < head ? 0 : 4 * vectors); }

  size_t start, head, vectors;
  unsigned singles;
};

// A thread's *batch* is `size` vectors of a row, `threads` apart. Their loads all start before any is used.
template <int size>
struct Batch {
  __device__ Batch(const float* in, const RowLayout& row, size_t first, unsigned threads)
      : offset(row.start + row.head + 4 * first),
        step(threads),
        left(first < row.vectors ? min(row.vectors - first, size_t{size} * threads) : 0) {
#pragma unroll
    for (int i = 0; i < size; ++i) {
      vectors[i] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
      if (i * step < left) vectors[i] = reinterpret_cast<const float4*>(in + offset)[i * step];
    }
  }

  // Adds the scores to a partial, and replaces each by exp(score - the new maximum).
  __device__ Partial exponentiate(Partial earlier) {
    float most = earlier.most;
#pragma unroll
    for (const float4& v : vectors) most = fmaxf(most, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
    float sum = earlier.sum_below(most);
#pragma unroll
    for (float4& v : vectors) {
      v = {__expf(v.x - most), __expf(v.y - most), __expf(v.z - most), __expf(v.w - most)};
      sum += (v.x + v.y) + (v.z + v.w);
    }
    return {most, sum};
  }

  // __stwb is an ordinary store. Given an assignment here, nvcc splits the first vector into two halves.
  __device__ void store(float* out, float factor) const {
    auto* to = reinterpret_cast<float4*>(out + offset);
#pragma unroll
    for (int i = 0; i < size; ++i) {
      const float4 v = vectors[i];
      if (i * step < left) __stwb(to + i * step, {v.x * factor, v.y * factor, v.z * factor, v.w * factor});
    }
  }

  size_t offset;
  unsigned step, left;  // in vectors
  float4 vectors[size];
};

// ---- The threads that share a row ----

struct OneBlock {
  static __device__ unsigned blocks() { return 1; }
  static __device__ Partial merge(Partial own) { return over_block(own); }
  static __device__ void leave() {}
};

// From sm_90 on, the blocks of a *cluster* run at the same time and can read each other's shared memory.
struct Cluster : OneBlock {
#if __CUDA_ARCH__ >= 900
  using Group = cooperative_groups::cluster_group;

  static __device__ unsigned blocks() { return Group::num_blocks(); }

  static __device__ Partial merge(Partial own) {
    __shared__ Partial of_block;
    own = over_block(own);
    if (threadIdx.x == 0) of_block = own;
    Group::sync();
    const unsigned lane = threadIdx.x % 32;
    own = over_warp(lane < blocks() ? *Group::map_shared_rank(&of_block, lane) : Partial::of_nothing());
    Group::barrier_arrive();
    return own;
  }

  // A block's shared memory ends with the block, so it must stay until all the others have read from it.
  static __device__ void leave() { Group::barrier_wait(); }
#endif
};

// ---- The kernel ----

// Each thread keeps one batch of `kept` vectors. If the row has more, those are read twice, as in the online
// rung.
template <int kept, class Team>
__global__ void __launch_bounds__(1024) softmax_in_registers(const float* in, float* out, size_t columns) {
  const RowLayout row(blockIdx.x / Team::blocks(), columns);
  const unsigned thread = blockIdx.x % Team::blocks() * blockDim.x + threadIdx.x;
  const unsigned threads = Team::blocks() * blockDim.x;
  const unsigned in_batches = kept * threads;

  Partial own = Partial::of_nothing();
  for (size_t first = in_batches + thread; first < row.vectors; first += in_batches)
    own = Batch<kept>(in, row, first, threads).exponentiate(own);

  // The thread subtracts its own maximum, so it need not wait for the others, and exp() is taken only once.
  const float single = thread < row.singles ? in[row.single(thread)] : -INFINITY;
  Batch<kept> batch(in, row, thread, threads);
  own = batch.exponentiate(own.with(single));

  const Partial whole = Team::merge(own);
  batch.store(out, whole.probability_of(own.most));
  if (thread < row.singles) out[row.single(thread)] = whole.probability_of(single);

  for (size_t first = in_batches + thread; first < row.vectors; first += in_batches) {
    Batch<kept> again(in, row, first, threads);
    again.exponentiate(whole);
    again.store(out, inverse(whole.sum));
  }
  Team::leave();
}

// ---- The launches ----

// Eight vectors are 32 registers, which is half of what each of an SM's 1,024 threads may have. A short row
// is spread more thinly, since an SM holds only so many blocks.
constexpr int kept_of_long_row = 8, kept_of_short_row = 2;
constexpr unsigned usual_block = 256, most_blocks_in_cluster = 8;

// Returns the threads, in whole warps, that can keep a row. `most` is the limit.
inline unsigned threads_to_keep(size_t columns, unsigned kept, unsigned most) {
  return std::min(32 * ladder::blocks_for(columns, 32 * 4 * kept), most);
}

inline void one_read(Softmax& s, unsigned most_threads) {
  const bool is_short = s.columns <= usual_block * 4 * kept_of_short_row;
  const auto kernel = is_short ? softmax_in_registers<kept_of_short_row, OneBlock>
                               : softmax_in_registers<kept_of_long_row, OneBlock>;
  const unsigned block =
      threads_to_keep(s.columns, is_short ? kept_of_short_row : kept_of_long_row, most_threads);
  kernel<<<ladder::blocks_for(s.rows, 1), block>>>(s.in, s.out, s.columns);
}

// Small blocks are better than large ones, because an SM then has one that loads while another stores.
inline void in_clusters(Softmax& s, unsigned most_threads) {
  const auto kernel = softmax_in_registers<kept_of_long_row, Cluster>;
  cudaFuncAttributes compiled{};
  ladder::check(cudaFuncGetAttributes(&compiled, kernel));
  if (compiled.ptxVersion < 90) throw ladder::Skip("needs a GPU and a build of sm_90 or later");

  const unsigned blocks =
      std::min(ladder::blocks_for(s.columns, usual_block * 4 * kept_of_long_row), most_blocks_in_cluster);
  if (blocks == 1) return one_read(s, most_threads);
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension,
                              .val = {.clusterDim = {blocks, 1, 1}}};
  const cudaLaunchConfig_t launch{
      .gridDim = ladder::blocks_for(s.rows * blocks, 1),
      .blockDim = threads_to_keep(s.columns, blocks * kept_of_long_row, most_threads),
      .attrs = &cluster,
      .numAttrs = 1};
  ladder::check(cudaLaunchKernelEx(&launch, kernel, s.in, s.out, s.columns));
}
