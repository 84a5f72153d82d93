// Sorting a graph's edges: to simplify it, and into rows.
#include <algorithm>
#include <ladder/graph.hpp>
#include <ladder/parallel.hpp>
#include <numeric>

#include "radix_sort.hpp"

namespace ladder {
namespace {

std::vector<Edge> sorted_by_ends(std::span<const Edge> edges) {
  constexpr size_t parts = 64;
  const auto for_each_edge = [&](size_t part, const auto& visit) {
    for (size_t i = edges.size() * part / parts; i < edges.size() * (part + 1) / parts; ++i) visit(edges[i]);
  };
  const auto ends_of = [](const Edge& edge) { return uint64_t{edge.from} << 32 | edge.to; };
  std::vector<Edge> sorted(edges.size());
  radix_sort(parts, for_each_edge, ends_of, std::span(sorted));
  return sorted;
}

}  // namespace

std::optional<unsigned> Graph::vertex_with(uint64_t id) const {
  const size_t vertex = ids.empty() ? id : std::lower_bound(ids.begin(), ids.end(), id) - ids.begin();
  return vertex < vertices && id_of(vertex) == id ? std::optional<unsigned>(vertex) : std::nullopt;
}

void merge_repeats(Graph& graph, Repeats repeats) {
  std::vector<Edge>& edges = graph.edges;
  if (!graph.is_directed) {
    for (Edge& edge : edges) edge = {std::min(edge.from, edge.to), std::max(edge.from, edge.to), edge.weight};
  }
  edges = sorted_by_ends(edges);
  size_t kept = 0;
  for (const Edge& edge : edges) {
    if (kept == 0 || edges[kept - 1].from != edge.from || edges[kept - 1].to != edge.to) {
      edges[kept++] = edge;
    } else if (repeats == Repeats::add_up) {
      edges[kept - 1].weight += edge.weight;
    }
  }
  edges.resize(kept);
}

void simplify(Graph& graph) {
  std::erase_if(graph.edges, [](const Edge& edge) { return edge.from == edge.to; });
  merge_repeats(graph, Repeats::keep_first);
}

Csr to_csr(const Graph& graph, Listing listing) {
  const bool forwards = !graph.is_directed || listing == Listing::outgoing;
  const bool backwards = !graph.is_directed || listing == Listing::incoming;
  // Each core reads every edge and handles only the entries of its own rows, so none needs a lock.
  const auto for_each_entry = [&](const auto& visit) {
    in_parallel(graph.vertices, [&](size_t begin, size_t end) {
      for (const Edge& edge : graph.edges) {
        if (forwards && edge.from - begin < end - begin) visit(edge.from, edge.to, edge.weight);
        if (backwards && edge.to - begin < end - begin) visit(edge.to, edge.from, edge.weight);
      }
    });
  };
  Csr csr{std::vector<unsigned>(graph.vertices + 1), std::vector<unsigned>(graph.entries()),
          std::vector<float>(graph.entries())};
  for_each_entry([&](unsigned row, unsigned, float) { ++csr.offsets[row + 1]; });
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());
  std::vector<unsigned> next = csr.offsets;
  for_each_entry([&](unsigned row, unsigned neighbour, float weight) {
    csr.neighbours[next[row]] = neighbour;
    csr.weights[next[row]++] = weight;
  });
  return csr;
}

}  // namespace ladder
