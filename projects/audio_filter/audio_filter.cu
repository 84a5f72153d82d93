// A filter for sound: each output is a weighted sum of the samples round it. The weights are called taps.
// blockIdx.y is the channel.
#include <cuda_pipeline.h>

#include "problem.hpp"

// Before the first sample and after the last there is silence.
__device__ float sample_at(const Fir& fir, int frame) {
  return frame >= 0 && frame < fir.frames ? fir.in[blockIdx.y * fir.pitch + frame] : 0;
}

__global__ void filter_direct(Fir fir) {
  const int frame = blockIdx.x * blockDim.x + threadIdx.x;
  if (frame >= fir.frames) return;
  float sum = 0;
  for (int tap = 0; tap < fir.tap_count; ++tap)
    sum += fir.taps[tap] * sample_at(fir, frame + tap - fir.tap_count / 2);
  fir.out[blockIdx.y * fir.pitch + frame] = sum;
}

// A block's shared memory: the taps, with zeros after them to fill `room`, and then all the samples that its
// `outputs` need. Output i is the sum of taps[k] * samples[i + k].
struct Tile {
  int room, outputs;

  size_t bytes() const { return sizeof(float) * (2 * room + outputs); }

  // Loads the taps and the samples into shared memory. The whole block must call it.
  __device__ void fill(const Fir& fir, float* shared) const {
    const int first = static_cast<int>(blockIdx.x) * outputs - fir.tap_count / 2;
    const int count = room + outputs;
    float* samples = shared + room;
    if (first >= 0 && first <= fir.frames - count) {
      const float* from = fir.in + blockIdx.y * fir.pitch + first;
#pragma unroll 4
      for (int i = threadIdx.x; i < count; i += blockDim.x)
        __pipeline_memcpy_async(samples + i, from + i, sizeof(float));  // the thread goes on at once
    } else {
      for (int i = threadIdx.x; i < count; i += blockDim.x) samples[i] = sample_at(fir, first + i);
    }
    __pipeline_commit();
    for (int i = threadIdx.x; i < room; i += blockDim.x) shared[i] = i < fir.tap_count ? fir.taps[i] : 0;
    __pipeline_wait_prior(0);  // waits for this thread's copies
    __syncthreads();           // waits for the other threads' copies
  }
};

__global__ void filter_tile(Fir fir, Tile tile) {
  extern __shared__ __align__(16) float shared[];
  tile.fill(fir, shared);
  const float *taps = shared, *samples = shared + tile.room + threadIdx.x;
  const int frame = blockIdx.x * tile.outputs + threadIdx.x;
  if (frame >= fir.frames) return;
  float sum = 0;
  for (int tap = 0; tap < fir.tap_count; ++tap) sum += taps[tap] * samples[tap];
  fir.out[blockIdx.y * fir.pitch + frame] = sum;
}

// How many outputs a thread has, and how many taps it takes at once. With 20, lanes are an odd number of
// float4s apart, so they read different banks.
constexpr int run = 20;

// Copies `count` floats as float4s. `from` and `to` must each start at a multiple of 16 bytes.
template <int count>
__device__ void copy_in_fours(const float* from, float* to) {
#pragma unroll
  for (int i = 0; i < count / 4; ++i)
    reinterpret_cast<float4*>(to)[i] = reinterpret_cast<const float4*>(from)[i];
}

__global__ void filter_in_registers(Fir fir, Tile tile) {
  extern __shared__ __align__(16) float shared[];
  tile.fill(fir, shared);
  const float *taps = shared, *samples = shared + tile.room + run * threadIdx.x;
  const int first = blockIdx.x * tile.outputs + run * threadIdx.x;
  if (first >= fir.frames) return;
  alignas(16) float sums[run] = {};
  // practice: Make each sums[i] the sum of taps[k] * samples[i + k], for every k below tile.room, which is a
  //   multiple of `run`. Copy a run of taps, and the samples that they meet, to registers with copy_in_fours.
  //   Blocks are one-dimensional: each has a tile of one channel, and each thread `run` outputs. `taps` and
  //   `samples` point into dynamic shared memory, which is already filled. Spare threads have already
  //   returned.
  // budget register_blocked: shared 0.06, conflicts 0
  for (int done = 0; done < tile.room; done += run) {
    alignas(16) float own_taps[run], near[2 * run];
    copy_in_fours<run>(taps + done, own_taps);
    copy_in_fours<2 * run>(samples + done, near);
#pragma unroll
    for (int tap = 0; tap < run; ++tap) {
#pragma unroll
      for (int i = 0; i < run; ++i) sums[i] += own_taps[tap] * near[tap + i];
    }
  }
  // end practice
#pragma unroll
  for (int i = 0; i < run; i += 4) {  // a channel has room for a whole last float4
    if (first + i < fir.frames) copy_in_fours<4>(sums + i, fir.out + blockIdx.y * fir.pitch + first + i);
  }
}

dim3 grid_for(const Fir& fir, unsigned outputs) {
  return dim3(ladder::blocks_for(fir.frames, outputs), fir.channels);
}

void direct(SoundFilter& filter, unsigned block) {
  filter_direct<<<grid_for(filter.fir, block), block>>>(filter.fir);
}

void shared_tile(SoundFilter& filter, int block) {
  const Tile tile{filter.fir.tap_count, block};
  filter_tile<<<grid_for(filter.fir, tile.outputs), block, tile.bytes()>>>(filter.fir, tile);
}

void register_blocked(SoundFilter& filter, int block) {
  const Tile tile{(filter.fir.tap_count + run - 1) / run * run, run * block};
  filter_in_registers<<<grid_for(filter.fir, tile.outputs), block, tile.bytes()>>>(filter.fir, tile);
}

int main(int argc, char** argv) {
  ladder::Exercise<SoundFilter> exercise(argc, argv);
  exercise.rung("direct", ladder::any_blocks, direct);
  exercise.rung("shared_tile", ladder::any_blocks, shared_tile);
  // With the most taps, a larger block's tile would not fit in 48 KiB.
  exercise.rung("register_blocked", ladder::any_blocks.up_to(192).preferring(128), register_blocked);
  return exercise.run();
}
