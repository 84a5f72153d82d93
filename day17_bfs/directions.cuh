// Two ways for the whole grid to find the next level, and the choice between them.
#pragma once

#include "frontier.cuh"

// Top-down: the frontier looks for children. A team of 2^team_bits threads shares each vertex's row.
__device__ inline void top_down(const Search& search, int level, Tally frontier, int team_bits) {
  const size_t team = size_t{1} << team_bits, places = frontier.vertices * team;
  // Consecutive warps of work go to different blocks, so that a small frontier does not crowd a few SMs.
  const size_t start = (threadIdx.x / 32 * size_t{gridDim.x} + blockIdx.x) * 32 + lane();
  for (size_t place = start; place - lane() < places; place += threads_in_grid()) {
    size_t entry = 0, end = 0;
    if (place < places) {
      const unsigned vertex = queue_of(search, level)[place >> team_bits];
      entry = search.outgoing.offsets[vertex] + (place & (team - 1));
      end = search.outgoing.offsets[vertex + 1];
    }
    for (; __any_sync(all_lanes, entry < end); entry += team) {
      unsigned child = 0;
      Tally found{};
      if (entry < end) {
        child = search.outgoing.neighbours[entry];
        // This load is issued first, so that it overlaps the claim.
        const unsigned entries = degree(search, child);
        if (claim(search, child, level + 1)) found = {1, entries};
      }
      if (!__any_sync(all_lanes, found.vertices)) continue;
      unsigned* slot = reserve_as_warp(search, level + 1, found);
      if (found.vertices) *slot = child;
    }
  }
}

// Returns log2 of the smallest team that has a thread for each entry of the frontier's average row.
__device__ inline int fitting_team_bits(Tally frontier) {
  return frontier.entries <= frontier.vertices ? 0 : 32 - __clz((frontier.entries - 1) / frontier.vertices);
}

// One parent is enough, and in a large frontier the first is soon found.
__device__ inline bool has_marked_parent(const Search& search, unsigned vertex) {
  const unsigned end = search.incoming.offsets[vertex + 1];
  for (unsigned entry = search.incoming.offsets[vertex]; entry < end; ++entry) {
    if (is_marked(search, search.incoming.neighbours[entry])) return true;
  }
  return false;
}

// Bottom-up: every unreached vertex looks for a parent in the marked frontier. A thread writes only its own
// vertices' levels, so it needs no claim. It tries 32 vertices, then queues the ones that found a parent.
__device__ inline void bottom_up(const Search& search, int level) {
  const size_t stride = threads_in_grid();
  for (size_t first = thread_in_grid(); first - lane() < search.vertices; first += 32 * stride) {
    Tally found{};
    unsigned which = 0;  // a bit for each try
    for (unsigned i = 0; i < 32 && first + i * stride < search.vertices; ++i) {
      const unsigned vertex = first + i * stride;
      if (search.levels[vertex] != unreached || !has_marked_parent(search, vertex)) continue;
      search.levels[vertex] = level + 1;
      found = {found.vertices + 1, found.entries + degree(search, vertex)};
      which |= 1u << i;
    }
    unsigned* slot = reserve_as_warp(search, level + 1, found);
    for (; which != 0; which &= which - 1) *slot++ = first + (__ffs(which) - 1) * stride;
  }
}

// A bottom-up level may read the whole graph. So it is used only when the frontier holds over a twentieth of
// the graph, which happens at most 20 times in a search.
__host__ __device__ inline bool suits_bottom_up(const Search& search, Tally frontier) {
  return frontier.vertices + frontier.entries > (search.vertices + search.entries) / 20;
}
