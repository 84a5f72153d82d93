// What the kernels share: sums over a row's threads, and a row that is kept in their registers.
#pragma once

#include <algorithm>
#include <ladder/warp.hpp>

#include "problem.hpp"

// A row has blockDim.x threads, which are whole warps, and a block has blockDim.y rows. This gives each
// thread the sum over its row. The whole block must call it.
__device__ inline float sum_of_row(float value) {
  value = ladder::sum_in_all_lanes(value);
  if (blockDim.x == 32) return value;
  __shared__ float of_warps[32];
  const unsigned warps = blockDim.x / 32, lane = threadIdx.x % 32;
  float* own_row = of_warps + threadIdx.y * warps;
  __syncthreads();  // Every thread has read the sums of the call before.
  if (lane == 0) own_row[threadIdx.x / 32] = value;
  __syncthreads();
  return ladder::sum_in_all_lanes(lane < warps ? own_row[lane] : 0);
}

struct Statistics {
  float mean, scale;

  // `squares` is the sum of (x - mean)^2.
  __device__ Statistics(float mean, float squares, unsigned columns)
      : mean(mean), scale(rsqrtf(squares / columns + epsilon)) {}

  __device__ float normalised(float x) const { return (x - mean) * scale; }
};

// Reads a row once for its mean, and again for its variance. The whole block must call it.
__device__ inline Statistics statistics_in_two_passes(const Layer& layer, const bf16* x) {
  float mean = 0, squares = 0;
  if (!layer.is_rms) {
    for (unsigned i = threadIdx.x; i < layer.columns; i += blockDim.x) mean += __bfloat162float(x[i]);
    mean = sum_of_row(mean) / layer.columns;
  }
  for (unsigned i = threadIdx.x; i < layer.columns; i += blockDim.x) {
    const float distance = __bfloat162float(x[i]) - mean;
    squares += distance * distance;
  }
  return {mean, sum_of_row(squares), layer.columns};
}

// Eight bf16 values, which one instruction loads or stores.
struct Pack {
  static constexpr int size = 8;

  static __device__ Pack at(const bf16* array, size_t index) {
    const uint4 loaded = reinterpret_cast<const uint4*>(array)[index];
    return {{loaded.x, loaded.y, loaded.z, loaded.w}};
  }

  // Rounds value_at(0) to value_at(7).
  template <class ValueAt>
  static __device__ Pack of(ValueAt value_at) {
    Pack pack;
#pragma unroll
    for (int i = 0; i < size; i += 2) {
      const __nv_bfloat162 pair = __floats2bfloat162_rn(value_at(i), value_at(i + 1));
      pack.words[i / 2] = reinterpret_cast<const unsigned&>(pair);
    }
    return pack;
  }

  __device__ void store(bf16* array, size_t index) const {
    reinterpret_cast<uint4*>(array)[index] = {words[0], words[1], words[2], words[3]};
  }

  // A bf16 is the upper half of a float, so a shift or a mask converts it.
  __device__ float operator[](int i) const {
    return __uint_as_float(i % 2 == 0 ? words[i / 2] << 16 : words[i / 2] & 0xffff0000);
  }

  unsigned words[size / 2];
};

// A thread's share of a row: up to `most` packs, which lie blockDim.x apart.
template <int most>
class RowShare {
 public:
  // A thread whose row is past the end has no packs, but must still join in the block's sums.
  __device__ RowShare(const Layer& layer, size_t row)
      : first_(row * (layer.columns / Pack::size)),
        packs_in_row_(row < layer.rows ? layer.columns / Pack::size : 0) {}

  // Calls visit(i, its place in a row, its place in the matrix) for each pack i. Places are counted in packs.
  template <class Visit>
  __device__ void for_each_pack(Visit visit) const {
#pragma unroll
    for (int i = 0; i < most; ++i) {
      const unsigned column = i * blockDim.x + threadIdx.x;
      if (column < packs_in_row_) visit(i, column, first_ + column);
    }
  }

  // Calls visit(i, j) for value j of each pack i.
  template <class Visit>
  __device__ void for_each_value(Visit visit) const {
    for_each_pack([&](int i, unsigned, size_t) {
#pragma unroll
      for (int j = 0; j < Pack::size; ++j) visit(i, j);
    });
  }

  __device__ void load(Pack (&packs)[most], const bf16* matrix) const {
    for_each_pack([&](int i, unsigned, size_t index) { packs[i] = Pack::at(matrix, index); });
  }

  // Two passes over registers cost no traffic, so there is no need for Welford's method.
  __device__ Statistics statistics_of(const Pack (&x)[most], const Layer& layer) const {
    float mean = 0, squares = 0;
    if (!layer.is_rms) {
      for_each_value([&](int i, int j) { mean += x[i][j]; });
      mean = sum_of_row(mean) / layer.columns;
    }
    for_each_value([&](int i, int j) { squares += (x[i][j] - mean) * (x[i][j] - mean); });
    return {mean, sum_of_row(squares), layer.columns};
  }

 private:
  size_t first_;
  unsigned packs_in_row_;
};

// A row must be whole packs, and few enough for the threads of one block.
inline bool fits_in_registers(const Layer& layer, unsigned packs_each, unsigned most_threads) {
  return layer.columns % Pack::size == 0 && layer.columns <= Pack::size * packs_each * most_threads;
}

// Returns a block with as few warps for a row as can keep it, and as many rows as fit in about `threads`.
inline dim3 block_for(const Layer& layer, unsigned packs_each, unsigned threads) {
  const unsigned in_row = 32 * ladder::blocks_for(layer.columns, 32 * packs_each * Pack::size);
  return {in_row, std::max(threads / in_row, 1u)};
}
