#include "block.hpp"

#include <algorithm>
#include <utility>

#include "observer.hpp"

namespace ladder::simulator {

Block::Block(Cluster& cluster, const Launch& launch, unsigned rank)
    : cluster_(cluster),
      launch_(launch),
      rank_(rank),
      shared_end_(launch.kernel->program->dynamic_shared_start + launch.dynamic_shared_bytes),
      shared_(shared_end_ / sizeof shared_[0] + 1) {
  const unsigned warp_count = round_up(launch.block.count(), warp_size) / warp_size;
  warps_.reserve(warp_count);
  for (unsigned index = 0; index < warp_count; ++index) warps_.emplace_back(*this, index);
}

void Block::start(Dim3 index) {
  index_ = index;
  live_warps_ = warps_.size();
  fill_as_unwritten(shared() + h100::reserved_shared_bytes, shared_end_ - h100::reserved_shared_bytes);
  barriers_.clear();
  for (Warp& warp : warps_) warp.start();
}

Block::Barrier& Block::barrier(unsigned number) {
  if (number >= barriers_.size()) barriers_.resize(number + 1);
  return barriers_[number];
}

void Block::arrive(Barrier& barrier, Warp& warp, LaneMask lanes, unsigned expected_warps) {
  barrier.expected_warps = expected_warps;
  barrier.gathering[warp.index()] |= lanes;
  if (launch_.observer) launch_.observer->reaches_barrier(warp, lanes, barrier);
  release_if_complete(barrier, warp);
}

void Block::note_exit(const Warp& warp) {
  if (warp.live() == 0) --live_warps_;
  for (Barrier& each : barriers_) release_if_complete(each, warp);
  cluster_.release_if_complete();
}

void Block::release_if_complete(Barrier& barrier, const Warp& warp) {
  LaneMask& gathering = barrier.gathering[warp.index()];
  if (gathering != 0 && (warp.live() & ~gathering) == 0) {
    gathering = 0;
    ++barrier.arrived_warps;
  }
  const unsigned expected = barrier.expected_warps == 0 ? live_warps_ : barrier.expected_warps;
  if (barrier.arrived_warps == 0 || barrier.arrived_warps < expected) return;

  if (launch_.observer) launch_.observer->opens_barrier(*this, barrier);
  barrier.arrived_warps = 0;
  barrier.last_votes = std::exchange(barrier.votes, {});
  for (Warp& each : warps_)
    if (barrier.gathering[each.index()] == 0) each.wake(std::exchange(barrier.waiting[each.index()], 0));
}

Cluster::Cluster(const Launch& launch)
    : launch_(launch), at_barrier_(launch.cluster.count() * Block::max_warps) {
  for (unsigned rank = 0; rank < launch.cluster.count(); ++rank) blocks_.emplace_back(*this, launch, rank);
}

void Cluster::start(uint64_t number) {
  number_ = number;
  const Dim3 shape = launch_.cluster, grid = launch_.grid;
  const Dim3 place = Dim3{grid.x / shape.x, grid.y / shape.y, grid.z / shape.z}.index_of(number);
  for (Block& block : blocks_) {
    const Dim3 inside = shape.index_of(block.rank());
    block.start({place.x * shape.x + inside.x, place.y * shape.y + inside.y, place.z * shape.z + inside.z});
  }
  if (launch_.observer) launch_.observer->starts(*this);
}

void Cluster::give_each_warp_a_turn() {
  activity = {};
  for (Block& block : blocks_) {
    std::vector<Warp>& warps = block.warps();
    for (size_t turn = 0; turn < warps.size(); ++turn) {
      Warp& warp = warps[settings.runs_last_warp_first ? warps.size() - 1 - turn : turn];
      if (warp.can_run()) warp.take_turn();
    }
  }
}

bool Cluster::has_ended() const { return std::ranges::all_of(blocks_, &Block::has_ended); }

void Cluster::arrive(Warp& warp, LaneMask lanes) {
  if (launch_.observer) launch_.observer->fences(warp, false);
  at_barrier(warp).arrived |= lanes;
  is_barrier_busy_ = true;
  release_if_complete();
}

// A lane that is no longer marked as arrived has been released already.
void Cluster::wait(Warp& warp, LaneMask lanes) {
  AtBarrier& state = at_barrier(warp);
  state.waiting |= lanes & state.arrived;
  warp.wake(lanes & ~state.arrived);
}

void Cluster::release_if_complete() {
  if (!is_barrier_busy_) return;
  for (Block& block : blocks_)
    for (const Warp& warp : block.warps())
      if ((warp.live() & ~at_barrier(warp).arrived) != 0) return;
  is_barrier_busy_ = false;
  if (launch_.observer) launch_.observer->opens_barrier(*this);
  for (Block& block : blocks_)
    for (Warp& warp : block.warps()) warp.wake(std::exchange(at_barrier(warp), {}).waiting);
}

}  // namespace ladder::simulator
