// A block stays, and takes one tile after another. Its producer is then fetching for the next tile while the
// consumers are still storing this one.
#pragma once

#include "outbox.cuh"
#include "specialised.cuh"

struct RingAndOutboxes {
  Ring ring;
  Outbox outboxes[multiplying_warps];
};

// The warpgroups start with 168 registers for each thread. A Parcel and the next sums need more, so the
// producer gives up most of its own, and the consumers take them.
__device__ inline void give_up_registers() {
  if constexpr (has_sm_90a) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
}
__device__ inline void take_registers() {
  if constexpr (has_sm_90a) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
}

enum class Stores {
  direct,
  by_engine,
  late,  // and a little at a time, while the next tile is multiplied
};

// Spread out, the stores do not get in the way of the loads.
constexpr unsigned slabs_between_panels = 8;

// A tile of `bands` is that of a whole cluster of `blocks`; clusters.cuh has the launch.
template <Stores stores, int blocks>
__global__ void __launch_bounds__(specialised_threads, 1)
    multiply_persistently(const __grid_constant__ Job job, ladder::Bands bands) {
  auto& shared = shared_memory_as<RingAndOutboxes>();
  auto& ring = shared.ring;
  ring.set_up<blocks>();
  const auto for_each_tile = [&](auto work_on) {
    for (unsigned tile = blockIdx.x / blocks; tile < bands.tiles.count; tile += gridDim.x / blocks) {
      const ladder::Corner corner = bands.corner_of(tile);
      work_on(ladder::Corner{corner.top + blockIdx.x % blocks * WideStage::height, corner.left});
    }
  };

  Turn turn;
  if (is_consumer()) {
    take_registers();
    Parcel parcel(shared.outboxes[threadIdx.x / 32], job.strips_of_c);
    for_each_tile([&](ladder::Corner corner) {
      const WideStrip sums = consume_tile<blocks>(ring, turn, job.slabs, [&](unsigned slab) {
        if (stores == Stores::late && (slab + 1) % slabs_between_panels == 0) parcel.send_a_panel();
      });
      if (stores == Stores::direct) return sums.store(job.c, top_of_strip(corner), corner.left);
      parcel.take(sums, top_of_strip(corner), corner.left);
      if (stores == Stores::by_engine) parcel.send_all();
    });
    parcel.send_all();
    wait_for_stores<0>();  // the outbox ends with the block
  } else {
    give_up_registers();
    if (is_producer())
      for_each_tile([&](ladder::Corner corner) { produce_tile<blocks>(ring, turn, job, corner); });
  }
  if constexpr (blocks > 1) sync_cluster();  // and so do the barriers, at which the other may yet arrive
}
