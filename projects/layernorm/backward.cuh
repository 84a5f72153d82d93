// The backward pass. With n for a normalised value, dy for its gradient and g = dy * gain, the chain rule
// gives:
//
//   gradient in x     scale * (g - mean(g) - n * mean(g * n))     The means are over a row.
//   gradient in gain  the sum of dy * n over a column
//   gradient in bias  the sum of dy over a column
//
// RMS norm has no mean(g) and no bias. The sums run along both axes, which is the difficulty.
#pragma once

#include "rows.cuh"

// Sums over a row of g and of g * n, from which the gradient in x follows.
struct GradientSums {
  float of_g = 0, of_gn = 0;

  __device__ void add(float g, float n) { of_g += g, of_gn += g * n; }

  // Turns the threads' sums into the row's means. The whole block must call it.
  __device__ void average(const Layer& layer) {
    of_g = layer.is_rms ? 0 : sum_of_row(of_g) / layer.columns;
    of_gn = sum_of_row(of_gn) / layer.columns;
  }

  __device__ float gradient(float g, float n, const Statistics& row) const {
    return row.scale * (g - of_g - n * of_gn);
  }
};

inline void clear_column_sums(const LayerNorm& norm) {
  for (float* sums : {norm.gradients.gain, norm.gradients.bias}) {
    if (sums) cudaMemsetAsync(sums, 0, norm.layer.columns * sizeof(float));
  }
}

// ---- Rung backward_atomics ----

// A block takes a row, and adds each of its values to the columns' sums with an atomic.
__global__ void differentiate_row(Layer layer, Gradients gradients) {
  const size_t first = blockIdx.x * size_t{layer.columns};
  const Statistics row = statistics_in_two_passes(layer, layer.x + first);
  const auto for_each_value = [&](auto visit) {
    for (unsigned i = threadIdx.x; i < layer.columns; i += blockDim.x) {
      const float dy = gradients.y[first + i], gain = layer.gain[i];
      visit(i, dy, dy * gain, row.normalised(layer.x[first + i]));
    }
  };

  GradientSums sums;
  for_each_value([&](unsigned, float, float g, float n) { sums.add(g, n); });
  sums.average(layer);
  for_each_value([&](unsigned i, float dy, float g, float n) {
    gradients.x[first + i] = sums.gradient(g, n, row);
    atomicAdd(gradients.gain + i, dy * n);
    if (!layer.is_rms) atomicAdd(gradients.bias + i, dy);
  });
}

inline void backward_atomics(LayerNorm& norm, unsigned block) {
  clear_column_sums(norm);
  differentiate_row<<<ladder::blocks_for(norm.layer.rows, 1), block>>>(norm.layer, norm.gradients);
}

// ---- Rung backward_packed ----

// Here a thread keeps two sums for each of its columns, so it has room for fewer of them.
constexpr unsigned backward_packs = 2, most_backward_threads = 512;

// A block takes many rows, and a thread has the same columns in each. So the columns' sums stay in its
// registers, and it needs atomics only once, at the end.
__global__ void __launch_bounds__(most_backward_threads)
    differentiate_packed(Layer layer, Gradients gradients) {
  float gain_sums[backward_packs][Pack::size] = {}, bias_sums[backward_packs][Pack::size] = {};
  const RowShare<backward_packs> columns(layer, 0);
  Pack gain[backward_packs] = {};
  columns.load(gain, layer.gain);

  // So many registers leave room for few warps, too few to keep the memory busy by taking turns. So a thread
  // loads its next row before it works on this one.
  struct Inputs {
    Pack x[backward_packs], dy[backward_packs];
  };
  const auto load = [&](size_t top) {
    const RowShare<backward_packs> share(layer, top + threadIdx.y);
    Inputs inputs{};
    share.load(inputs.x, layer.x);
    share.load(inputs.dy, gradients.y);
    return inputs;
  };
  const unsigned first_top = blockIdx.x * blockDim.y, stride = gridDim.x * blockDim.y;
  Inputs next = load(first_top);
  for (size_t top = first_top; top < layer.rows; top += stride) {
    const RowShare<backward_packs> share(layer, top + threadIdx.y);
    const Inputs own = next;
    next = load(top + stride);
    const auto &x = own.x, &dy = own.dy;
    const Statistics row = share.statistics_of(x, layer);

    GradientSums sums;
    share.for_each_value([&](int i, int j) {
      const float n = row.normalised(x[i][j]);
      sums.add(dy[i][j] * gain[i][j], n);
      gain_sums[i][j] += dy[i][j] * n;
      bias_sums[i][j] += dy[i][j];
    });
    sums.average(layer);
    share.for_each_pack([&](int i, unsigned, size_t index) {
      const auto gradient = [&](int j) {
        return sums.gradient(dy[i][j] * gain[i][j], row.normalised(x[i][j]), row);
      };
      Pack::of(gradient).store(gradients.x, index);
    });
  }

  columns.for_each_pack([&](int i, unsigned column, size_t) {
#pragma unroll
    for (int j = 0; j < Pack::size; ++j) {
      atomicAdd(gradients.gain + column * Pack::size + j, gain_sums[i][j]);
      if (!layer.is_rms) atomicAdd(gradients.bias + column * Pack::size + j, bias_sums[i][j]);
    }
  });
}

inline void backward_packed(LayerNorm& norm, unsigned threads) {
  if (!fits_in_registers(norm.layer, backward_packs, most_backward_threads))
    return backward_atomics(norm, threads);
  clear_column_sums(norm);
  const dim3 block = block_for(norm.layer, backward_packs, threads);
  int blocks_on_sm = 0;
  ladder::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_sm, differentiate_packed,
                                                              block.x * block.y, 0));
  const unsigned room = blocks_on_sm * ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  differentiate_packed<<<std::min(ladder::blocks_for(norm.layer.rows, block.y), room), block>>>(
      norm.layer, norm.gradients);
}
