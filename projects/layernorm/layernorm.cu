// Layer norm and RMS norm. There is little arithmetic, so the rungs differ in how often they read a row, and
// in how many bytes each load brings. backward.cuh has the gradients.
#include "backward.cuh"
#include "problem.hpp"
#include "rows.cuh"

// ---- A block for each row ----

__device__ void write_row(const Layer& layer, size_t first, const Statistics& row) {
  for (unsigned i = threadIdx.x; i < layer.columns; i += blockDim.x) {
    const float gain = layer.gain[i], bias = layer.is_rms ? 0 : __bfloat162float(layer.bias[i]);
    layer.y[first + i] = row.normalised(layer.x[first + i]) * gain + bias;
  }
}

__global__ void normalise_in_two_passes(Layer layer) {
  const size_t first = blockIdx.x * size_t{layer.columns};
  write_row(layer, first, statistics_in_two_passes(layer, layer.x + first));
}

// The variance is also mean(x^2) - mean(x)^2, which needs one pass. But if the mean is large, those two are
// nearly equal, and their difference is mostly rounding error. *Welford's method* keeps a running mean
// instead, and sums squared distances from that.
__device__ Statistics statistics_in_one_pass(const Layer& layer, const bf16* x) {
  // practice: Return the row's mean, and its sum of (x - mean)^2, reading each x once. For RMS norm the mean
  //   is 0. The block has one row, and is whole warps in a line. sum_of_row is in rows.cuh. One case has
  //   values that are all close to 1,000.
  // budget welford: requests 5.1
  float count = 0, own_mean = 0, squares = 0;
  for (unsigned i = threadIdx.x; i < layer.columns; i += blockDim.x) {
    const float value = x[i], distance = value - own_mean;
    own_mean += __fdividef(distance, ++count);
    squares += distance * (value - own_mean);
  }
  // Each thread has measured from its own mean, and now adds what that lacks of the row's.
  const float mean = layer.is_rms ? 0 : sum_of_row(count * own_mean) / layer.columns;
  squares += count * (own_mean - mean) * (own_mean - mean);
  return {mean, sum_of_row(squares), layer.columns};
  // end practice
}

__global__ void normalise_in_one_pass(Layer layer) {
  const size_t first = blockIdx.x * size_t{layer.columns};
  write_row(layer, first, statistics_in_one_pass(layer, layer.x + first));
}

// ---- A row in registers ----

// With four packs for each thread, one warp keeps a row of 1,024, and needs no barrier.
constexpr unsigned packs_each = 4, most_threads = 1024;

template <bool adds_residual>
__global__ void __launch_bounds__(most_threads) normalise_packed(Layer layer, Residual residual) {
  const RowShare<packs_each> share(layer, blockIdx.x * size_t{blockDim.y} + threadIdx.y);
  Pack x[packs_each] = {};
  share.load(x, layer.x);
  if constexpr (adds_residual) {
    Pack addend[packs_each] = {};
    share.load(addend, residual.addend);
    share.for_each_pack([&](int i, unsigned, size_t index) {
      x[i] = Pack::of([&](int j) { return x[i][j] + addend[i][j]; });
      x[i].store(residual.sum, index);
    });
  }

  const Statistics row = share.statistics_of(x, layer);
  share.for_each_pack([&](int i, unsigned column, size_t index) {
    const Pack gain = Pack::at(layer.gain, column),
               bias = layer.is_rms ? Pack{} : Pack::at(layer.bias, column);
    Pack::of([&](int j) { return row.normalised(x[i][j]) * gain[j] + bias[j]; }).store(layer.y, index);
  });
}

template <bool adds_residual>
void launch_packed(const Layer& layer, const Residual& residual, unsigned threads) {
  const dim3 block = block_for(layer, packs_each, threads);
  normalise_packed<adds_residual><<<ladder::blocks_for(layer.rows, block.y), block>>>(layer, residual);
}

void packed(const Layer& layer, unsigned threads) {
  if (fits_in_registers(layer, packs_each, most_threads)) return launch_packed<false>(layer, {}, threads);
  normalise_in_one_pass<<<ladder::blocks_for(layer.rows, 1), threads>>>(layer);
}

// ---- A residual ----

__global__ void add_residual(const bf16* x, Residual residual, size_t count) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count / Pack::size) {
    const Pack a = Pack::at(x, index), b = Pack::at(residual.addend, index);
    Pack::of([&](int j) { return a[j] + b[j]; }).store(residual.sum, index);
  }
  const size_t in_tail = count / Pack::size * Pack::size + index;
  if (in_tail < count)
    residual.sum[in_tail] = __bfloat162float(x[in_tail]) + __bfloat162float(residual.addend[in_tail]);
}

// Two kernels write the sum to memory, and then read it back.
void separate_residual(LayerNorm& norm, unsigned threads) {
  Layer layer = norm.layer;
  const size_t count = layer.rows * layer.columns;
  add_residual<<<ladder::blocks_for(count, threads * Pack::size), threads>>>(layer.x, norm.residual, count);
  layer.x = norm.residual.sum;
  packed(layer, threads);
}

void fused_residual(LayerNorm& norm, unsigned threads) {
  if (!fits_in_registers(norm.layer, packs_each, most_threads)) return separate_residual(norm, threads);
  launch_packed<true>(norm.layer, norm.residual, threads);
}

int main(int argc, char** argv) {
  ladder::Exercise<LayerNorm> exercise(argc, argv);
  constexpr ladder::Blocks blocks = ladder::whole_warp_blocks.preferring(128);
  const auto rung = [&](const char* name, const char* pass, ladder::Blocks taken, auto launch) {
    exercise.rung(name, taken, launch).only_with("--pass", pass);
  };
  rung("two_passes", "forward", blocks, [](LayerNorm& norm, unsigned block) {
    normalise_in_two_passes<<<ladder::blocks_for(norm.layer.rows, 1), block>>>(norm.layer);
  });
  rung("welford", "forward", blocks, [](LayerNorm& norm, unsigned block) {
    normalise_in_one_pass<<<ladder::blocks_for(norm.layer.rows, 1), block>>>(norm.layer);
  });
  rung("packed", "forward", blocks, [](LayerNorm& norm, unsigned block) { packed(norm.layer, block); });
  rung("separate_residual", "residual", blocks, separate_residual);
  rung("fused_residual", "residual", blocks, fused_residual);
  rung("backward_atomics", "backward", blocks, backward_atomics);
  rung("backward_packed", "backward", blocks.up_to(most_backward_threads), backward_packed);
  return exercise.run();
}
