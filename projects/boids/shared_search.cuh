// A search that a warp makes together. Its boids are close to each other, so it gathers the boids that any of
// them might see. Many lanes then test the same one at once, and a single read serves them all.
#pragma once

#include <ladder/warp.hpp>

#include "rows.cuh"

using ladder::all_lanes;

// Fewer boids fit in a smaller box, which has fewer boids in sight. So each half of a warp has its own list.
constexpr int groups = 2, lanes_in_group = 32 / groups;

__device__ inline Vector3 from_lane(Vector3 v, int lane) {
  return {__shfl_sync(all_lanes, v.x, lane), __shfl_sync(all_lanes, v.y, lane),
          __shfl_sync(all_lanes, v.z, lane)};
}

// Gives each of `lanes` neighbouring lanes their largest x, y and z.
template <int lanes>
__device__ Vector3 largest(Vector3 v) {
  using ladder::max_in_all_lanes;
  return {max_in_all_lanes<lanes>(v.x), max_in_all_lanes<lanes>(v.y), max_in_all_lanes<lanes>(v.z)};
}

struct Box {
  __device__ bool is_in_sight_of(Vector3 at) const {
    const auto gap = [](float offset, float reach) { return fmaxf(fabsf(offset) - reach, 0); };
    const Vector3 gaps{gap(at.x - middle.x, half.x), gap(at.y - middle.y, half.y),
                       gap(at.z - middle.z, half.z)};
    return dot(gaps, gaps) < sight * sight;
  }

  Vector3 middle, half;  // `half` is half of each side.
};

// A boid that may be in sight. Its `place` is measured from one of the warp's own boids, so that sums stay
// small. Its `pull` is what it would add to the Neighbours of that boid.
struct Candidate {
  Vector3 place, pull;
};

constexpr float far_away = 4 * side;  // Nobody sees a candidate whose x is this.

// The lists are tested once one has a batch, so each needs room for 32 more.
constexpr unsigned batch_of_candidates = 64;

// With places and pulls apart, neighbouring lanes store to neighbouring banks. A spare element puts the same
// index of two lists in different banks too.
struct List {
  __device__ void set(unsigned index, const Candidate& candidate) {
    places[index] = candidate.place, pulls[index] = candidate.pull;
  }

  Vector3 places[batch_of_candidates + 32 + 1], pulls[batch_of_candidates + 32];
};

constexpr size_t search_bytes_of_warp = groups * sizeof(List);
constexpr unsigned most_search_threads = (48 << 10) / search_bytes_of_warp * 32;

// A warp's lists of candidates, in shared memory. The whole warp must call its functions.
class Candidates {
 public:
  // Each group's list is for the box round its lanes' places.
  __device__ explicit Candidates(Vector3 own_place) : own_place_(own_place) {
    extern __shared__ List all_lists[];
    lists_ = all_lists + threadIdx.x / 32 * groups;
    const Vector3 high = largest<lanes_in_group>(own_place),
                  low = -1 * largest<lanes_in_group>(-1 * own_place);
#pragma unroll
    for (int group = 0; group < groups; ++group) {
      boxes_[group] = {from_lane(0.5f * (high + low), group * lanes_in_group),
                       from_lane(0.5f * (high - low), group * lanes_in_group)};
    }
  }

  __device__ void offer(const Candidate& candidate) {
#pragma unroll
    for (int group = 0; group < groups; ++group) {
      const bool is_wanted = boxes_[group].is_in_sight_of(candidate.place);
      const unsigned index = ladder::compact(is_wanted, lengths_[group]);
      if (is_wanted) lists_[group].set(index, candidate);
    }
  }

  __device__ unsigned longest() const {
    unsigned most = 0;
    for (const unsigned length : lengths_) most = max(most, length);
    return most;
  }

  // Tests the lane's own list, and empties them all. The shorter one is first filled up with boids that
  // nobody sees. Some lane sees nearly every candidate, so a branch would save nothing, and terms are
  // multiplied by 0 or 1 instead.
  __device__ void test(Neighbours& seen) {
    const unsigned count = longest(), lane = threadIdx.x % 32;
#pragma unroll
    for (int group = 0; group < groups; ++group) {
#pragma unroll 1
      for (unsigned i = lengths_[group] + lane; i < count; i += 32) lists_[group].set(i, {{far_away}});
      lengths_[group] = 0;
    }
    __syncwarp();
    const List& list = lists_[lane / lanes_in_group];
#pragma unroll 8
    for (unsigned i = 0; i < count; ++i) {
      const Vector3 offset = list.places[i] - own_place_;
      const float squared = dot(offset, offset);
      const float is_seen = squared < sight * sight, is_close = squared < elbow_room * elbow_room;
      seen.count += is_seen;
      seen.pull += is_seen * list.pulls[i];
      seen.close_offsets += is_close * offset;
    }
    __syncwarp();
  }

 private:
  Vector3 own_place_;
  List* lists_;
  Box boxes_[groups];
  unsigned lengths_[groups] = {};
};

// Returns what a boid at `position` sees. The whole warp must call it, with the same `origin`.
__device__ inline Neighbours search_together(Vector3 position, Vector3 origin, const Boid* in_order,
                                             const Sorted& sorted) {
  Candidates candidates(position - origin);
  Neighbours seen;
  const Vector3 low = -1 * largest<32>(-1 * position), high = largest<32>(position);
  for_each_row_near(low, high, sorted, [&](unsigned start, unsigned end, Vector3 shift) {
    for (unsigned first = start; first < end; first += 32) {
      const unsigned slot = first + threadIdx.x % 32;
      const Boid other = in_order[min(slot, end - 1)];
      Vector3 place = other.position + (shift - origin);
      if (slot >= end) place.x = far_away;
      candidates.offer({place, cohesion * place + alignment * other.velocity});
      if (candidates.longest() >= batch_of_candidates) candidates.test(seen);
    }
  });
  candidates.test(seen);
  seen.pull += cohesion * seen.count * (origin - position);  // Each pull was measured from the origin.
  return seen;
}

// Where one row of cells ends and the next begins, a warp's boids are at opposite faces of the cube. A box
// round them all would be huge, so the warp searches once for each row that it has boids in. The lanes of
// other rows stand in for the first boid of this one.
__global__ void step_together(const Boid* __restrict__ in_order, Boid* __restrict__ next, unsigned count,
                              Sorted sorted) {
  const unsigned own_slot = thread_index();
  const Boid boid = in_order[min(own_slot, count - 1)];
  const unsigned row = sorted.grid.cell_of(boid.position) / sorted.grid.columns;
  for (unsigned waiting = __ballot_sync(all_lanes, own_slot < count); waiting != 0;) {
    const int first_lane = __ffs(waiting) - 1;
    const bool is_in_row = row == __shfl_sync(all_lanes, row, first_lane);
    const Vector3 origin = from_lane(boid.position, first_lane);
    const Neighbours seen = search_together(is_in_row ? boid.position : origin, origin, in_order, sorted);
    if (is_in_row && own_slot < count) next[sorted.order[own_slot]] = after_step(boid, seen);
    waiting &= ~__ballot_sync(all_lanes, is_in_row);
  }
}
