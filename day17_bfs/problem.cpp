#include "problem.hpp"

#include <ladder/numbers.hpp>

using namespace ladder;

namespace {

unsigned hub_of(const Csr& csr, size_t vertices) {
  unsigned hub = 0;
  for (unsigned vertex = 1; vertex < vertices; ++vertex) {
    if (csr.degree(vertex) > csr.degree(hub)) hub = vertex;
  }
  return hub;
}

// A random vertex of a generated graph often has no edges, so there the default is the hub.
unsigned source_of(const Case& chosen, const Graph& graph, const Csr& csr) {
  if (!chosen.has("--source")) return chosen.size.extents.size() == 1 ? hub_of(csr, graph.vertices) : 0;
  const std::string& text = chosen.text("--source");
  if (text == "hub") return hub_of(csr, graph.vertices);
  const std::optional<uint64_t> id = parse_integer<uint64_t>(text);
  if (!id) throw UsageError("--source " + text + ": expected a vertex's id, or hub");
  if (const std::optional<unsigned> vertex = graph.vertex_with(*id)) return *vertex;
  throw UsageError("--source " + text + ": no vertex has that id; they lie between " +
                   std::to_string(graph.id_of(0)) + " and " +
                   std::to_string(graph.id_of(graph.vertices - 1)));
}

}  // namespace

Description Bfs::describe() {
  Description description = describe_graphs("bfs", "Breadth-first search",
                                            {{{two_to_the(22)}}, {{2048, 2048}}}, "then its level, or -1");
  description.options.push_back(Option::text(
      "--source",
      "The id to start from, or hub (default: a file's smallest id, a grid's corner, or the hub)"));
  description.awkward.push_back({{2051}, {{"--source", "3"}}});
  description.score = Score::items("entries");
  return description;
}

Bfs::Bfs(const Case& chosen) : GraphProblem(chosen) {
  const Csr csr = to_csr(graph_);
  search.vertices = graph_.vertices;
  search.entries = graph_.entries();
  search.source = source_of(chosen, graph_, csr);
  search.outgoing =
      search.incoming = {buffers.input("offsets", csr.offsets), buffers.input("neighbours", csr.neighbours)};
  if (graph_.is_directed) {
    const Csr reversed = to_csr(graph_, Listing::incoming);
    search.incoming = {buffers.input("incoming offsets", reversed.offsets),
                       buffers.input("incoming neighbours", reversed.neighbours)};
  }
  search.levels = buffers.output<int>("levels", graph_.vertices);
  search.queues = buffers.output<unsigned>("queues", 2 * graph_.vertices);
  search.marks = buffers.output<unsigned>("marks", (graph_.vertices + 31) / 32);
  search.tallies = buffers.output<Tally>("tallies", 3);
  search.last_sure_level = buffers.output<int>("last sure level", 1);
  search_on_host(csr);
}

void Bfs::search_on_host(const Csr& csr) {
  expected_.assign(graph_.vertices, unreached);
  expected_[search.source] = 0;
  std::vector<unsigned> queue{search.source};
  for (; reached_ < queue.size(); ++reached_) {
    const unsigned vertex = queue[reached_];
    depth_ = expected_[vertex];
    reached_entries_ += csr.degree(vertex);
    for (size_t entry = csr.offsets[vertex]; entry < csr.offsets[vertex + 1]; ++entry) {
      const unsigned neighbour = csr.neighbours[entry];
      if (expected_[neighbour] != unreached) continue;
      expected_[neighbour] = depth_ + 1;
      queue.push_back(neighbour);
    }
  }
}

// A search need not read every entry. It must write every level, and read an offset and an entry for each
// vertex that it reaches.
Work Bfs::work() const { return {.bytes = 4 * (graph_.vertices + 2 * reached_), .items = reached_entries_}; }

Facts Bfs::answer() const {
  long long reached = 0, depth = 0, sum_levels = 0;
  for (const long long level : download(search.levels, graph_.vertices)) {
    if (level == unreached) continue;
    ++reached;
    depth = std::max(depth, level);
    sum_levels += level;
  }
  return {{"source", Id{graph_.id_of(search.source)}},
          {"reached", reached},
          {"depth", depth},
          {"sum_levels", sum_levels}};
}

Mistake Bfs::find_mistake(Kind) const {
  return compare("levels", search.levels, graph_.vertices, [&](size_t vertex) { return expected_[vertex]; });
}
