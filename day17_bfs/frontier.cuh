// The frontier, which is the vertices of one level: as a queue, and as a bit for each vertex.
#pragma once

#include <ladder/blocks.hpp>
#include <ladder/device.hpp>
#include <ladder/warp.hpp>

using ladder::all_lanes;

constexpr int unreached = -1;

struct Rows {
  const unsigned *offsets, *neighbours;
};

// A frontier's size. It is one 64-bit word, so that one atomic adds to both halves.
struct alignas(8) Tally {
  unsigned vertices, entries;
};

struct Search {
  unsigned vertices, entries, source;
  Rows outgoing, incoming;  // the same, unless the graph is directed
  int* levels;              // the answer: each vertex's distance from the source, or `unreached`

  // The arrays below are scratch memory, and start uninitialised.
  unsigned* queues;      // two, each with room for every vertex
  unsigned* marks;       // a bit for each vertex
  Tally* tallies;        // three
  int* last_sure_level;  // for running_ahead.cuh
};

__device__ inline size_t thread_in_grid() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline size_t threads_in_grid() { return size_t{gridDim.x} * blockDim.x; }
__device__ inline unsigned lane() { return threadIdx.x % 32; }

__device__ inline unsigned degree(const Search& search, unsigned vertex) {
  return search.outgoing.offsets[vertex + 1] - search.outgoing.offsets[vertex];
}

// A level reads one queue and fills the other. It reads one tally, adds to the next, and clears the third.
__device__ inline unsigned* queue_of(const Search& search, int level) {
  return search.queues + (level % 2 == 0 ? 0 : search.vertices);
}
__host__ __device__ inline Tally* tally_of(const Search& search, int level) {
  return search.tallies + level % 3;
}

__device__ inline Tally begin_level(const Search& search, int level) {
  if (thread_in_grid() == 0) *tally_of(search, level + 2) = {};
  return *tally_of(search, level);
}

// Many threads may find a vertex at once. claim returns true for exactly one of them.
__device__ inline bool claim(const Search& search, unsigned vertex, int level) {
  return atomicCAS(&search.levels[vertex], unreached, level) == unreached;
}

// Returns where in the level's queue the caller's vertices go.
__device__ inline unsigned* reserve(const Search& search, int level, Tally added) {
  auto* tally = reinterpret_cast<unsigned long long*>(tally_of(search, level));
  const unsigned before = atomicAdd(tally, added.vertices + (1ull << 32) * added.entries);
  return queue_of(search, level) + before;
}

// Like reserve, but the whole warp calls it and makes only one atomic.
__device__ inline unsigned* reserve_as_warp(const Search& search, int level, Tally added) {
  Tally so_far = added;  // a prefix sum: the total of this lane and those before it
  for (unsigned stride = 1; stride < 32; stride *= 2) {
    const unsigned vertices = __shfl_up_sync(all_lanes, so_far.vertices, stride);
    const unsigned entries = __shfl_up_sync(all_lanes, so_far.entries, stride);
    if (lane() >= stride) so_far = {so_far.vertices + vertices, so_far.entries + entries};
  }
  unsigned* const queue = queue_of(search, level);
  const unsigned start = lane() == 31 && so_far.vertices > 0 ? reserve(search, level, so_far) - queue : 0;
  return queue + __shfl_sync(all_lanes, start, 31) + so_far.vertices - added.vertices;
}

// A warp's ballot is one word of the marks. All of a warp's lanes stay in this loop together, as they do in
// the loops of directions.cuh.
__device__ inline void mark_frontier(const Search& search, int level) {
  for (size_t vertex = thread_in_grid(); vertex - lane() < search.vertices; vertex += threads_in_grid()) {
    const unsigned votes =
        __ballot_sync(all_lanes, vertex < search.vertices && search.levels[vertex] == level);
    if (lane() == 0) search.marks[vertex / 32] = votes;
  }
}

__device__ inline bool is_marked(const Search& search, unsigned vertex) {
  return search.marks[vertex / 32] >> vertex % 32 & 1;
}
