// A circular buffer in shared memory, which the TMA fills for one *producer* thread and *consumer* warps
// empty.
#pragma once

#include <ladder/tensor/hopper.cuh>

namespace ladder::tensor {

// Each side counts the stages that it has been through. That count, its `turn`, gives a stage's place in the
// buffer and the phase of its two barriers.
template <class Stage, int count>
class alignas(swizzle_alignment) CircularBuffer {
 public:
  // One thread calls it, before a barrier. The consumers are warps, or threads if each releases for itself.
  __device__ void set_up(unsigned consumers) {
    for (Barrier& barrier : full_) barrier.set_up(1);
    for (Barrier& barrier : empty_) barrier.set_up(consumers);
    publish_barriers();
  }

  // Waits for room. `start_loads(stage, landed)` must then have the TMA put that many bytes in the stage.
  template <class StartLoads>
  __device__ void fill(unsigned turn, StartLoads start_loads, unsigned bytes = sizeof(Stage)) {
    empty_[turn % count].wait_for_end_of(turn / count - 1);
    full_[turn % count].arrive_expecting(bytes);
    start_loads(stages_[turn % count], full_[turn % count]);
  }

  __device__ const Stage& wait_until_full(unsigned turn) {
    full_[turn % count].wait_for_end_of(turn / count);
    return stages_[turn % count];
  }

  // Each consumer warp calls it, once it has finished with the stage.
  __device__ void release(unsigned turn) {
    if (threadIdx.x % 32 == 0) empty_[turn % count].arrive();
  }

  // Threads that load from the stage themselves each call this. compute-sanitizer can then follow the order.
  __device__ void release_by_thread(unsigned turn) { empty_[turn % count].arrive(); }

 private:
  Stage stages_[count];
  Barrier full_[count], empty_[count];
};

}  // namespace ladder::tensor
