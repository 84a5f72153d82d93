// Ids to vertex numbers, by a radix sort. A table would grow with the largest id, and a hash has bad inputs.
#include <memory>

#include "radix_sort.hpp"
#include "readers.hpp"

namespace ladder {
namespace {

// Packed, since a quarter of the largest array would be padding.
struct [[gnu::packed]] End {
  uint64_t id;
  unsigned slot;  // twice its edge's index, and one more for `to`
};

void sort_ends(const Batches& batches, std::span<End> ends) {
  std::vector<unsigned> first_slots{0};
  for (const auto& batch : batches) first_slots.push_back(first_slots.back() + 2 * batch.size());
  const auto for_each_end = [&](size_t batch, const auto& visit) {
    for (unsigned slot = first_slots[batch]; const FileEdge& edge : batches[batch]) {
      visit(End{edge.from, slot++});
      visit(End{edge.to, slot++});
    }
  };
  const auto id_of = [](const End& end) -> uint64_t { return end.id; };
  radix_sort(batches.size(), for_each_end, id_of, ends);
}

}  // namespace

Graph number_vertices(Batches batches, bool is_directed) {
  const size_t edges = count_edges(batches);
  const auto storage = std::make_unique_for_overwrite<End[]>(2 * edges);
  const std::span ends(storage.get(), 2 * edges);
  sort_ends(batches, ends);

  Graph graph{.is_directed = is_directed};
  graph.edges.reserve(edges);
  for (const auto& batch : std::exchange(batches, {})) {
    for (const FileEdge& edge : batch) graph.edges.push_back({.weight = edge.weight});
  }
  const auto is_new = [&](size_t i) { return i == 0 || ends[i].id != ends[i - 1].id; };
  for (size_t i = 0; i < ends.size(); ++i) graph.vertices += is_new(i);
  if (graph.vertices > most_vertices) throw UsageError("more vertices than the limit of 2^30");
  graph.ids.reserve(graph.vertices);
  for (size_t i = 0; i < ends.size(); ++i) {
    if (is_new(i)) graph.ids.push_back(uint64_t{ends[i].id});
  }
  in_parallel(ends.size(), [&](size_t begin, size_t end) {
    unsigned vertex = *graph.vertex_with(ends[begin].id);
    for (size_t i = begin; i < end; ++i) {
      // Edges are reached in no order, and waiting for each in turn would take most of the time.
      __builtin_prefetch(&graph.edges[ends[std::min(i + 32, end - 1)].slot / 2]);
      vertex += i > begin && is_new(i);
      Edge& edge = graph.edges[ends[i].slot / 2];
      (ends[i].slot % 2 ? edge.to : edge.from) = vertex;
    }
  });
  return graph;
}

}  // namespace ladder
