// A plot of a quarter of a billion samples: a reduction for each column of pixels.
#include <ladder/openmp.hpp>
#include <ladder/warp.hpp>

#include "problem.hpp"

void cover_on_host(const Plot& plot, int index) {
  const Column column = plot.column(index);
  float low = column.edges.low, high = column.edges.high;
#pragma omp simd reduction(min : low) reduction(max : high)
  for (size_t i = column.begin; i < column.end; ++i) {
    low = plot.samples[i] < low ? plot.samples[i] : low;
    high = plot.samples[i] > high ? plot.samples[i] : high;
  }
  plot.ranges[index] = {low, high};
}

void one_thread(Waveform& waveform) {
  for (int index = 0; index < waveform.plot.columns; ++index) cover_on_host(waveform.host_plot, index);
}

void all_cores(Waveform& waveform) {
  ladder::require_openmp();
#pragma omp parallel for
  for (int index = 0; index < waveform.plot.columns; ++index) cover_on_host(waveform.host_plot, index);
}

// The host's loop, with a thread for each column. Each lane reads its own stretch of memory, and there are
// few threads.
__global__ void cover_by_thread(Plot plot) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= plot.columns) return;
  const Column column = plot.column(index);
  Range range = column.edges;
  for (size_t i = column.begin; i < column.end; ++i) range.add(plot.samples[i]);
  plot.ranges[index] = range;
}

__device__ Range range_of_warp(Range range) {
  for (int stride = 16; stride > 0; stride /= 2) {
    range.add({__shfl_down_sync(ladder::all_lanes, range.low, stride),
               __shfl_down_sync(ladder::all_lanes, range.high, stride)});
  }
  return range;
}

// Day 13's reduction. The whole block must call it.
__device__ void store_range_of_block(Range range, Range* result) {
  __shared__ float lows[32], highs[32];
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  range = range_of_warp(range);
  if (lane == 0) {
    lows[warp] = range.low;
    highs[warp] = range.high;
  }
  __syncthreads();
  if (warp > 0) return;
  range = range_of_warp(lane < blockDim.x / 32 ? Range{lows[lane], highs[lane]} : Range());
  if (lane == 0) *result = range;
}

__global__ void cover_by_block(Plot plot) {
  const Column column = plot.column(blockIdx.x);
  Range range = column.edges;
  for (size_t i = column.begin + threadIdx.x; i < column.end; i += blockDim.x) range.add(plot.samples[i]);
  store_range_of_block(range, plot.ranges + blockIdx.x);
}

__global__ void cover_in_fours(Plot plot) {
  const Column column = plot.column(blockIdx.x);
  Range range = column.edges;
  // practice: Add this thread's share of the samples from column.begin to column.end to `range`, four to a
  //   load. A float4 starts at a multiple of four samples, and a column starts and ends anywhere. Each
  //   one-dimensional block has one column. A short column leaves spare threads, which must still reach
  //   store_range_of_block.
  // budget wide_loads: requests 0.75
  const size_t first_four = (column.begin + 3) / 4, end_four = column.end / 4;
  const auto* fours = reinterpret_cast<const float4*>(plot.samples);
  // Taking a sample twice does no harm, so a load outside the column is clamped to the nearest float4 within
  // it. Then a warp can start on a whole cache line, and no test stands between the loads of a batch.
  constexpr int batch = 4;
  const size_t start = first_four < end_four ? first_four / 32 * 32 : end_four;
  for (size_t i = start + threadIdx.x; i < end_four; i += batch * blockDim.x) {
    float4 loaded[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) loaded[k] = fours[min(max(i + k * blockDim.x, first_four), end_four - 1)];
#pragma unroll
    for (const float4 four : loaded) {
      range.add(four.x);
      range.add(four.y);
      range.add(four.z);
      range.add(four.w);
    }
  }
  // The float4s may miss up to three samples at each end of the column.
  if (threadIdx.x < 3 && column.begin + threadIdx.x < column.end) {
    range.add(plot.samples[column.begin + threadIdx.x]);
    range.add(plot.samples[column.end - 1 - threadIdx.x]);
  }
  // end practice
  store_range_of_block(range, plot.ranges + blockIdx.x);
}

void with_transfers(Waveform& waveform, unsigned block) {
  const Plot& host = waveform.host_plot;
  Plot plot = waveform.plot;
  plot.samples = waveform.staging;
  ladder::check(
      cudaMemcpyAsync(waveform.staging, host.samples, plot.count * sizeof(float), cudaMemcpyHostToDevice));
  cover_in_fours<<<plot.columns, block>>>(plot);
  ladder::check(
      cudaMemcpyAsync(host.ranges, plot.ranges, plot.columns * sizeof(Range), cudaMemcpyDeviceToHost));
}

int main(int argc, char** argv) {
  constexpr ladder::Blocks blocks = ladder::whole_warp_blocks.preferring(512);
  ladder::Exercise<Waveform> exercise(argc, argv);
  exercise.host_rung("one_thread", one_thread);
  exercise.host_rung("all_cores", all_cores);
  exercise.round_trip("with_transfers", blocks, with_transfers);
  exercise.rung("thread_per_column", ladder::any_blocks.preferring(32),
                [](Waveform& waveform, unsigned block) {
                  cover_by_thread<<<ladder::blocks_for(waveform.plot.columns, block), block>>>(waveform.plot);
                });
  exercise.rung("block_per_column", blocks, [](Waveform& waveform, unsigned block) {
    cover_by_block<<<waveform.plot.columns, block>>>(waveform.plot);
  });
  exercise.rung("wide_loads", blocks, [](Waveform& waveform, unsigned block) {
    cover_in_fours<<<waveform.plot.columns, block>>>(waveform.plot);
  });
  return exercise.run();
}
