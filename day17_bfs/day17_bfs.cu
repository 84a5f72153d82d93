// Day 17: breadth-first search, a level at a time. This file has the first two kernels and all the launch
// loops. Read frontier.cuh with it, then directions.cuh, persistent.cuh and running_ahead.cuh.
#include "directions.cuh"
#include "frontier.cuh"
#include "persistent.cuh"
#include "running_ahead.cuh"

__global__ void plant_source(Search search) {
  search.levels[search.source] = 0;
  queue_of(search, 0)[0] = search.source;
  *tally_of(search, 0) = {1, degree(search, search.source)};
  *tally_of(search, 1) = {};
}

__global__ void mark(Search search, int level) { mark_frontier(search, level); }

// A thread for every vertex, at every level, although few of them have anything to do.
__global__ void expand_all_vertices(Search search, int level) {
  begin_level(search, level);
  // practice: If this thread's vertex exists and is_marked, try to `claim` each of its neighbours for the
  //   next level, and count those that you win in the `vertices` of that level's tally_of. The rows are
  //   search.outgoing's offsets and neighbours; the helpers are in frontier.cuh.
  // budget all_vertices: atomics 1100
  const size_t vertex = thread_in_grid();
  if (vertex >= search.vertices || !is_marked(search, vertex)) return;
  const auto [offsets, neighbours] = search.outgoing;
  for (unsigned entry = offsets[vertex]; entry < offsets[vertex + 1]; ++entry) {
    if (claim(search, neighbours[entry], level + 1)) atomicAdd(&tally_of(search, level + 1)->vertices, 1);
  }
  // end practice
}

// A thread for each vertex of the frontier. Whoever claims a child puts it in the next level's queue.
__global__ void expand_queue(Search search, int level) {
  if (thread_in_grid() >= begin_level(search, level).vertices) return;
  // practice: This thread's vertex is in this level's queue_of, at thread_in_grid(). Try to `claim` each of
  //   its neighbours for the next level, and put those that you win in that level's queue. `reserve` takes a
  //   Tally of what you add, and returns where it goes.
  // budget frontier_queue: atomics 1100
  const unsigned vertex = queue_of(search, level)[thread_in_grid()];
  const auto [offsets, neighbours] = search.outgoing;
  for (unsigned entry = offsets[vertex]; entry < offsets[vertex + 1]; ++entry) {
    const unsigned child = neighbours[entry];
    if (claim(search, child, level + 1)) *reserve(search, level + 1, {.vertices = 1}) = child;
  }
  // end practice
}

__global__ void expand_by_warps(Search search, int level) {
  constexpr int warp_bits = 5;  // teams of 2^5 threads
  top_down(search, level, begin_level(search, level), warp_bits);
}

__global__ void expand_by_teams(Search search, int level) {
  const Tally frontier = begin_level(search, level);
  top_down(search, level, frontier, fitting_team_bits(frontier));
}

__global__ void expand_bottom_up(Search search, int level) {
  begin_level(search, level);
  bottom_up(search, level);
}

// `advance(level, frontier)` launches a level or more, and returns the one that it gets to. The host must
// then wait for the new frontier's size, to learn whether to go on.
template <class Advance>
void search_from_host(const Bfs& bfs, Advance advance) {
  const Search& search = bfs.search;
  cudaMemsetAsync(search.levels, 0xff, search.vertices * sizeof(int));  // all bits set is `unreached`
  plant_source<<<1, 1>>>(search);
  for (int level = 0; level < static_cast<int>(search.vertices);) {
    Tally frontier;
    ladder::check(cudaMemcpy(&frontier, tally_of(search, level), sizeof frontier, cudaMemcpyDeviceToHost));
    if (frontier.vertices == 0) break;
    bfs.keep_pace(level);
    level = advance(level, frontier);
  }
}

// For the kernels that stride: no more blocks than the work needs, or than the card holds.
unsigned grid_for(size_t threads, unsigned block) {
  return std::min(ladder::blocks_for(threads, block), ladder::blocks_to_fill_device(block));
}

int main(int argc, char** argv) {
  ladder::Exercise<Bfs> exercise(argc, argv);
  exercise.rung("all_vertices", ladder::whole_warp_blocks, [](Bfs& bfs, unsigned block) {
    search_from_host(bfs, [&](int level, Tally) {
      mark<<<grid_for(bfs.search.vertices, block), block>>>(bfs.search, level);
      expand_all_vertices<<<ladder::blocks_for(bfs.search.vertices, block), block>>>(bfs.search, level);
      return level + 1;
    });
  });
  exercise.rung("frontier_queue", ladder::any_blocks, [](Bfs& bfs, unsigned block) {
    search_from_host(bfs, [&](int level, Tally frontier) {
      expand_queue<<<ladder::blocks_for(frontier.vertices, block), block>>>(bfs.search, level);
      return level + 1;
    });
  });
  exercise.rung("warp_per_vertex", ladder::whole_warp_blocks, [](Bfs& bfs, unsigned block) {
    search_from_host(bfs, [&](int level, Tally frontier) {
      expand_by_warps<<<grid_for(size_t{32} * frontier.vertices, block), block>>>(bfs.search, level);
      return level + 1;
    });
  });
  exercise.rung("fitted_teams", ladder::whole_warp_blocks, [](Bfs& bfs, unsigned block) {
    search_from_host(bfs, [&](int level, Tally frontier) {
      expand_by_teams<<<grid_for(frontier.vertices + frontier.entries, block), block>>>(bfs.search, level);
      return level + 1;
    });
  });
  exercise.rung("direction_optimizing", ladder::whole_warp_blocks, [](Bfs& bfs, unsigned block) {
    search_from_host(bfs, [&](int level, Tally frontier) {
      if (suits_bottom_up(bfs.search, frontier)) {
        mark<<<grid_for(bfs.search.vertices, block), block>>>(bfs.search, level);
        expand_bottom_up<<<grid_for(bfs.search.vertices, block), block>>>(bfs.search, level);
      } else {
        expand_by_teams<<<grid_for(frontier.vertices + frontier.entries, block), block>>>(bfs.search, level);
      }
      return level + 1;
    });
  });
  exercise.rung("persistent", ladder::whole_warp_blocks.preferring(1024), [](Bfs& bfs, unsigned block) {
    // A card that drives a screen kills a kernel after a few seconds, and so does the simulator.
    constexpr int levels = ladder::on_gpu ? 4096 : 8;
    search_from_host(bfs, [&](int level, Tally) {
      launch_search_levels(bfs.search, level, levels, block);
      return level + levels;
    });
  });
  exercise.rung("running_ahead", ladder::whole_warp_blocks.preferring(512), [](Bfs& bfs, unsigned block) {
    // A leap ends with a pass over every vertex, so it waits until the graph has proved deep.
    constexpr int levels = ladder::on_gpu ? 32 : 8;
    search_from_host(bfs, [&](int level, Tally frontier) {
      const int next = level > 0 ? try_leap(bfs.search, level, frontier, block) : level;
      if (next == level + leap) return next;
      launch_search_levels(bfs.search, next, levels, block);  // past whatever stopped it
      return next + levels;
    });
  });
  return exercise.run();
}
