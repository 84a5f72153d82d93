// Day 17: breadth-first search, a level at a time. This file has the first two kernels and all the launch
// loops. Read frontier.cuh with it, then directions.cuh, persistent.cuh and running_ahead.cuh.
#include <ladder/numbers.hpp>
#include <ladder/problems/graph_problem.hpp>

#include "directions.cuh"
#include "frontier.cuh"
#include "persistent.cuh"
#include "running_ahead.cuh"

// ---- The problem ----

struct Bfs : ladder::GraphProblem {
  Search search;

  static ladder::Description describe() {
    ladder::Description bfs = describe_graphs("bfs", "Breadth-first search", {{{1 << 22}}, {{2048, 2048}}},
                                              "then its level, or -1");
    bfs.options.push_back(ladder::Option::text(
        "--source",
        "The id to start from, or hub (default: a file's smallest id, a grid's corner, or the hub)"));
    bfs.awkward.push_back({{2051}, {{"--source", "3"}}});
    bfs.score = ladder::Score::items("entries");
    bfs.has_ceiling = false;  // A search waits for scattered loads, and for each level to end.
    return bfs;
  }

  explicit Bfs(const ladder::Case& chosen) : GraphProblem(chosen) {
    const ladder::Csr csr = ladder::to_csr(graph_);
    search.vertices = graph_.vertices;
    search.entries = graph_.entries();
    search.source = source_of(chosen, csr);
    search.outgoing = {buffers.input("offsets", csr.offsets), buffers.input("neighbours", csr.neighbours)};
    search.incoming = search.outgoing;
    if (graph_.is_directed) {
      const ladder::Csr reversed = ladder::to_csr(graph_, ladder::Listing::incoming);
      search.incoming = {buffers.input("incoming offsets", reversed.offsets),
                         buffers.input("incoming neighbours", reversed.neighbours)};
    }
    search.levels = output<int>("levels", graph_.vertices);
    search.queues = workspace<unsigned>("queues", 2 * graph_.vertices);
    search.marks = workspace<unsigned>("marks", (graph_.vertices + 31) / 32);
    search.tallies = workspace<Tally>("tallies", 3);
    search.last_sure_level = workspace<int>("last sure level", 1);

    // The reference is the textbook's search, with one queue.
    std::vector<int> levels(graph_.vertices, unreached);
    levels[search.source] = 0;
    for (std::vector<unsigned> queue{search.source}; reached_ < queue.size(); ++reached_) {
      const unsigned vertex = queue[reached_];
      depth_ = levels[vertex];
      reached_entries_ += csr.degree(vertex);
      for (size_t entry = csr.offsets[vertex]; entry < csr.offsets[vertex + 1]; ++entry) {
        const unsigned neighbour = csr.neighbours[entry];
        if (levels[neighbour] != unreached) continue;
        levels[neighbour] = depth_ + 1;
        queue.push_back(neighbour);
      }
    }
    expect(search.levels, {}, [&](std::span<double> want) { std::ranges::copy(levels, want.begin()); });
  }

  // Skips the rung if the levels so far say that the rest would take minutes.
  void keep_pace(int level) const { ladder::keep_pace(static_cast<double>(level) / (depth_ + 1)); }

  // A search need not read every entry. It must write every level, and read an offset and an entry for each
  // vertex that it reaches.
  ladder::Work work() const override {
    return {.bytes = 4 * (graph_.vertices + 2 * reached_), .items = reached_entries_};
  }

  ladder::Facts answer() const override {
    long long reached = 0, depth = 0, sum_levels = 0;
    for (const long long level : ladder::download(search.levels, graph_.vertices)) {
      if (level == unreached) continue;
      ++reached;
      depth = std::max(depth, level);
      sum_levels += level;
    }
    const ladder::Id source{graph_.id_of(search.source)};
    return {{"source", source}, {"reached", reached}, {"depth", depth}, {"sum_levels", sum_levels}};
  }
  std::vector<Column> columns() const override { return {{"level", search.levels}}; }

 private:
  // A random vertex of a generated graph often has no edges, so there the default is the hub.
  unsigned source_of(const ladder::Case& chosen, const ladder::Csr& csr) const {
    unsigned hub = 0;
    for (unsigned vertex = 1; vertex < graph_.vertices; ++vertex) {
      if (csr.degree(vertex) > csr.degree(hub)) hub = vertex;
    }
    if (!chosen.has("--source")) return chosen.size.extents.size() == 1 ? hub : 0;
    const std::string& text = chosen.text("--source");
    if (text == "hub") return hub;
    const std::optional<uint64_t> id = ladder::parse_integer<uint64_t>(text);
    if (!id) throw ladder::UsageError("--source " + text + ": expected a vertex's id, or hub");
    if (const std::optional<unsigned> vertex = graph_.vertex_with(*id)) return *vertex;
    throw ladder::UsageError("--source " + text + ": no vertex has that id; they lie between " +
                             std::to_string(graph_.id_of(0)) + " and " +
                             std::to_string(graph_.id_of(graph_.vertices - 1)));
  }

  int depth_ = 0;
  size_t reached_ = 0, reached_entries_ = 0;
};

// ---- The solutions ----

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
  // practice: There is a thread for each vertex, and perhaps a few more. If this thread's is_marked, try to
  //   `claim` each of its neighbours for the next level, and count those that you win in the `vertices` of
  //   that level's tally_of. The rows are search.outgoing's offsets and neighbours. See frontier.cuh.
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

// `advance(level, frontier)` launches one or more levels, and returns the level that it reaches. The host
// must then wait for the new frontier's size, to learn whether to go on.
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

// Returns the grid for a grid-stride kernel: no more blocks than the work needs, or than the GPU holds.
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
    // A GPU that drives a screen kills a kernel after a few seconds, and so does the simulator.
    constexpr int levels = ladder::on_gpu ? 4096 : 8;
    search_from_host(bfs, [&](int level, Tally) {
      launch_search_levels(bfs.search, level, levels, block);
      return level + levels;
    });
  });
  exercise.rung("running_ahead", ladder::whole_warp_blocks.preferring(512), [](Bfs& bfs, unsigned block) {
    // Running ahead ends with a pass over every vertex, so it waits until the graph has proved deep.
    constexpr int levels = ladder::on_gpu ? 32 : 8;
    search_from_host(bfs, [&](int level, Tally frontier) {
      const int next = level > 0 ? try_running_ahead(bfs.search, level, frontier, block) : level;
      if (next == level + fused_levels) return next;
      // Ordinary levels get past whatever stopped run_ahead.
      launch_search_levels(bfs.search, next, levels, block);
      return next + levels;
    });
  });
  return exercise.run();
}
