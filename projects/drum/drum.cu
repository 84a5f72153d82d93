// A drum, at 44,100 steps for each second of sound. A step is so little work that its launch costs more.
#include <ladder/whole_grid.hpp>

#include "graph.cuh"
#include "temporal_blocking.cuh"
#include "wave.cuh"

__global__ void take_step(Body body, const float* now, float* next, float* sample) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < body.cells) move_spot(body, index, now, next, sample);
}

void launch_per_sample(Drum& drum, unsigned block) {
  drum.each_step([&](const float* now, float* next, int step) {
    take_step<<<ladder::blocks_for(drum.cells(), block), block>>>(drum.body, now, next, drum.samples + step);
  });
}

// A graph replays its kernels with the same arguments, so a value that changes between replays must be in
// memory.
__global__ void take_step_of_batch(Body body, const float* now, float* next, float* sample,
                                   const int* steps_done) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < body.cells) move_spot(body, index, now, next, sample + *steps_done);
}

__global__ void count_batch(int* steps_done, int steps) { *steps_done += steps; }

void graph(Drum& drum, unsigned block) {
  const int batch = 2 * std::clamp(drum.steps / 8, 1, 100);  // even, so each batch starts in `now`
  float *now = drum.steps % 2 ? drum.spare : drum.end, *next = drum.steps % 2 ? drum.end : drum.spare;
  cudaMemcpyAsync(now, drum.start, 2 * drum.cells() * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaMemsetAsync(drum.counter, 0, sizeof(int));
  const auto launch_batch = [&](int steps, cudaStream_t stream) {
    for (int step = 0; step < steps; ++step, std::swap(now, next)) {
      take_step_of_batch<<<ladder::blocks_for(drum.cells(), block), block, 0, stream>>>(
          drum.body, now, next, drum.samples + step, drum.counter);
    }
    count_batch<<<1, 1, 0, stream>>>(drum.counter, steps);
  };
  if (drum.steps >= batch)
    replay(drum.steps / batch, [&](cudaStream_t stream) { launch_batch(batch, stream); });
  launch_batch(drum.steps % batch, nullptr);
}

// One launch runs all the steps. A barrier across the grid, as on day 17, replaces the wait between launches.
__global__ void __launch_bounds__(1024)
    take_all_steps(Body body, const float* start, float* end, float* spare, float* samples, int steps) {
  // practice: For each step, call move_spot for every spot, and then ladder::sync_grid(). The first step
  //   reads `start`, and the last must write `end`. The grid and its blocks are one-dimensional. There may be
  //   more spots (body.cells) than threads, or spare threads, which must still reach every barrier.
  // budget persistent: barriers 2.2
  const float* now = start;
  for (int step = 0; step < steps; ++step) {
    float* next = (steps - step) % 2 == 1 ? end : spare;
    for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < body.cells;
         index += gridDim.x * blockDim.x)
      move_spot(body, index, now, next, samples + step);
    ladder::sync_grid();
    now = next;
  }
  // end practice
}

void persistent(Drum& drum, unsigned block) {
  const unsigned grid =
      std::min(ladder::blocks_for(drum.cells(), block), ladder::blocks_at_once(take_all_steps, block));
  void* arguments[] = {&drum.body, &drum.start, &drum.end, &drum.spare, &drum.samples, &drum.steps};
  ladder::check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(take_all_steps), grid, block, arguments));
}

void in_tiles(Drum& drum, unsigned) {
  const ladder::Tiles tiles(drum.height, drum.width, kept_side, kept_side);
  drum.each_leap<halo>([&](const float* now, float* next, int step, auto count) {
    take_fused_steps<count()>
        <<<tiles.count, dim3(tile_side, tile_side)>>>(drum.body, now, next, drum.samples + step, tiles);
  });
}

int main(int argc, char** argv) {
  ladder::Exercise<Drum> exercise(argc, argv);
  exercise.rung("launch_per_sample", ladder::any_blocks, launch_per_sample);
  exercise.rung("graph", ladder::any_blocks, graph);
  // Larger blocks mean fewer blocks for the grid's barrier to wait for.
  exercise.rung("persistent", ladder::any_blocks.preferring(ladder::on_gpu ? 1024 : 128), persistent);
  exercise.rung("in_tiles", ladder::blocks_of(tile_side * tile_side), in_tiles);
  return exercise.run();
}
