#include "ordering.hpp"

#include <algorithm>

namespace ladder::trace {

void Ordering::begin_block(uint3 block) {
  last_barrier_ = ++now_;
  blocks_.push_back({now_, block});
  if (has_any_fence_) acquired_.fill(0);
}

void Ordering::pass_barrier() {
  last_barrier_ = ++now_;
  if (has_any_fence_) acquired_.fill(*std::max_element(acquired_.begin(), acquired_.end()));
}

// Only __syncwarp orders memory, but a shuffle or a vote can pass on the news that a flag is up.
void Ordering::meet_warp(unsigned warp, unsigned lanes, bool orders_memory) {
  const auto for_each_lane = [=](auto visit) {
    for (unsigned lane = 0; lane < 32; ++lane) {
      if (lanes >> lane & 1) visit(lane);
    }
  };
  if (has_any_fence_) {
    Time latest = 0;
    for_each_lane([&](unsigned lane) { latest = std::max(latest, acquired_[warp * 32 + lane]); });
    for_each_lane([&](unsigned lane) { acquired_[warp * 32 + lane] = latest; });
  }
  if (!orders_memory) return;

  warps_[warp].last_sync = ++now_;
  auto& synced = warps_[warp].synced;
  std::array<Time, 32> joint{};
  for_each_lane([&](unsigned lane) {
    synced[lane][lane] = now_;
    for (unsigned other = 0; other < 32; ++other) joint[other] = std::max(joint[other], synced[lane][other]);
  });
  for_each_lane([&](unsigned lane) { synced[lane] = joint; });
}

void Ordering::fence(unsigned thread, cpu::FenceScope scope) {
  has_any_fence_ = true;
  blocks_.back().fences.push_back({++now_, last_barrier_, thread / 32, scope});
}

void Ordering::read_flag(unsigned thread, Address flag) {
  if (!has_any_fence_) return;
  const auto written = flags_.find(flag);
  if (written != flags_.end()) acquired_[thread] = std::max(acquired_[thread], written->second);
}

void Ordering::write_flag(Address flag) {
  if (has_any_fence_) flags_[flag] = now_;
}

bool Ordering::has_fenced(unsigned thread) const {
  const std::vector<Fence>& fences = blocks_.back().fences;
  return !fences.empty() && (fences.back().warp == thread / 32 || !is_since_barrier(fences.back().time));
}

unsigned Ordering::unordered_lanes(const Moment& earlier, unsigned thread, bool was_flag) const {
  unsigned lanes = earlier.lanes;
  if (is_in_this_block(earlier.time)) {
    if (!is_since_barrier(earlier.time)) return 0;
    if (earlier.warp == thread / 32) {
      lanes &= ~(1u << thread % 32);
      const auto& synced = warps_[earlier.warp].synced[thread % 32];
      for (unsigned lane = 0; lane < 32 && !is_since_warp_sync(earlier.time, earlier.warp); ++lane) {
        if (synced[lane] > earlier.time) lanes &= ~(1u << lane);
      }
    }
  }
  const Time acquired = acquired_[thread];
  if (lanes == 0 || acquired < earlier.time) return lanes;
  return was_flag || is_published_by(earlier, acquired) ? 0 : lanes;
}

const Ordering::Block& Ordering::find_block(Time time) const {
  return *--std::upper_bound(blocks_.begin(), blocks_.end(), time,
                             [](Time wanted, const Block& block) { return wanted < block.start; });
}

// By a fence of its own warp's, or by any of its block's after a barrier. Which flag was read is not asked,
// so a program that reads the wrong one passes.
bool Ordering::is_published_by(const Moment& earlier, Time deadline) const {
  const std::vector<Fence>& fences = find_block(earlier.time).fences;
  auto fence = std::upper_bound(fences.begin(), fences.end(), earlier.time,
                                [](Time time, const Fence& later) { return time < later.time; });
  for (; fence != fences.end() && fence->time <= deadline; ++fence) {
    const bool reaches = fence->scope == cpu::FenceScope::device || is_in_this_block(earlier.time);
    if (reaches && (fence->warp == earlier.warp || fence->last_barrier > earlier.time)) return true;
  }
  return false;
}

}  // namespace ladder::trace
