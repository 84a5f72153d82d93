// Which earlier accesses of a launch are sure to be seen by a thread: what barriers and fences promise.
#pragma once

#include <array>
#include <ladder/cpu/atomics.hpp>
#include <runtime/limits.hpp>
#include <unordered_map>
#include <vector>

#include "memory_map.hpp"

namespace ladder::trace {

// Traced blocks run one after another, so one clock serves them all. It ticks when threads synchronize.
using Time = uint32_t;

// Some lanes of one warp, at one time.
struct Moment {
  Time time;
  unsigned lanes;
  uint8_t warp;
};

class Ordering {
 public:
  void begin_block(uint3 block);
  void pass_barrier();
  void meet_warp(unsigned warp, unsigned lanes, bool orders_memory);

  // A fence publishes what came before it to whoever reads a flag that was written after it.
  void fence(unsigned thread, cpu::FenceScope scope);
  void read_flag(unsigned thread, Address flag);
  void write_flag(Address flag);
  bool has_fenced(unsigned thread) const;

  // Those of the earlier lanes that nothing orders before `thread`, now.
  unsigned unordered_lanes(const Moment& earlier, unsigned thread, bool was_flag) const;

  Time now() const { return now_; }
  bool is_in_this_block(Time time) const { return time >= blocks_.back().start; }
  bool is_since_barrier(Time time) const { return time >= last_barrier_; }
  bool is_since_warp_sync(Time time, unsigned warp) const { return time >= warps_[warp].last_sync; }
  uint3 block_at(Time time) const { return find_block(time).index; }

 private:
  struct Fence {
    Time time, last_barrier;
    unsigned warp;
    cpu::FenceScope scope;
  };

  struct Block {
    Time start;
    uint3 index;
    std::vector<Fence> fences{};
  };

  struct Warp {
    Time last_sync = 0;
    std::array<std::array<Time, 32>, 32> synced{};  // [a][b]: lane a sees what lane b did before this time
  };

  const Block& find_block(Time time) const;
  bool is_published_by(const Moment& earlier, Time deadline) const;

  Time now_ = 0, last_barrier_ = 0;
  std::vector<Block> blocks_;
  std::array<Warp, cpu::max_threads_per_block / 32> warps_{};

  bool has_any_fence_ = false;
  std::unordered_map<Address, Time> flags_;                  // when each was last written
  std::array<Time, cpu::max_threads_per_block> acquired_{};  // the latest flag that each thread knows of
};

}  // namespace ladder::trace
