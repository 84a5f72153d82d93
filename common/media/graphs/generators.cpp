// The graphs that the exercises use when they are given none.
#include <algorithm>
#include <bit>
#include <ladder/errors.hpp>
#include <ladder/graph.hpp>
#include <ladder/parallel.hpp>
#include <ladder/random.hpp>

namespace ladder {
namespace {

enum Stream { for_ends, for_weights, for_order };

// Not std::shuffle, whose result differs between standard libraries.
template <class T>
void shuffle(std::vector<T>& items, const Random& random) {
  for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random.bits(i) % i]);
}

// Adds edges number `first` up to `last`. `ends_of(number)` gives one's pair of vertices.
template <class EndsOf>
void draw_edges(Graph& graph, size_t first, size_t last, uint64_t seed, const EndsOf& ends_of) {
  const Random weights(seed, for_weights);
  const size_t before = graph.edges.size();
  graph.edges.resize(before + last - first);
  in_parallel(last - first, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const auto [from, to] = ends_of(first + i);
      graph.edges[before + i] = {static_cast<unsigned>(from), static_cast<unsigned>(to),
                                 weights.signed_unit(first + i)};
    }
  });
  simplify(graph);
}

}  // namespace

Graph kronecker_graph(size_t vertices, bool is_directed, uint64_t seed) {
  // An edge picks a quarter of the adjacency matrix, then a quarter of that, and so on. The chances of the
  // four are 0.57, 0.19, 0.19 and 0.05, and here they are summed up, in 16 bits.
  constexpr unsigned top_left = 0.57 * 65536, top = 0.76 * 65536, all_but_last = 0.95 * 65536;
  const auto scale = static_cast<unsigned>(std::bit_width(vertices - 1));
  std::vector<unsigned> renamed(size_t{1} << scale);  // or the hubs would have the lowest numbers
  for (size_t i = 0; i < renamed.size(); ++i) renamed[i] = i % vertices;
  shuffle(renamed, Random(seed, for_order));

  Graph graph{vertices, is_directed};
  draw_edges(graph, 0, edges_per_vertex * vertices, seed, [&, random = Random(seed, for_ends)](size_t edge) {
    unsigned row = 0, column = 0;
    uint64_t bits = 0;
    for (unsigned level = 0; level < scale; ++level, bits >>= 16) {
      if (level % 4 == 0) bits = random.bits(8 * edge + level / 4);
      const unsigned draw = bits & 0xffff;
      const unsigned quarter = (draw >= top_left) + (draw >= top) + (draw >= all_but_last);
      row = 2 * row + quarter / 2;
      column = 2 * column + quarter % 2;
    }
    return std::pair(renamed[row], renamed[column]);
  });
  return graph;
}

Graph uniform_graph(size_t vertices, size_t edges, bool is_directed, uint64_t seed) {
  const size_t pairs = vertices * (vertices - 1) / (is_directed ? 1 : 2);
  if (edges > pairs) {
    throw UsageError(std::to_string(vertices) + " vertices have room for " + std::to_string(pairs) +
                     " edges, not " + std::to_string(edges));
  }
  Graph graph{vertices, is_directed};
  const auto ends_of = [&, random = Random(seed, for_ends)](size_t edge) {
    return std::pair(random.bits(2 * edge) % vertices, random.bits(2 * edge + 1) % vertices);
  };
  // Repeats are dropped, so draw enough more to make up for them, and then drop the excess.
  for (size_t drawn = 0; graph.edges.size() < edges;) {
    const size_t have = graph.edges.size();
    const double chance_of_new = static_cast<double>(pairs - have) / static_cast<double>(pairs);
    const auto more = static_cast<size_t>(1.001 * static_cast<double>(edges - have) / chance_of_new) + 16;
    draw_edges(graph, drawn, drawn + more, seed, ends_of);
    drawn += more;
  }
  const Random random(seed, for_order);
  const auto is_dropped = [](const Edge& edge) { return edge.from == edge.to; };
  for (size_t excess = graph.edges.size() - edges, draw = 0; excess > 0; ++draw) {
    Edge& edge = graph.edges[random.bits(draw) % graph.edges.size()];
    if (!is_dropped(edge)) --excess;
    edge.to = edge.from;
  }
  std::erase_if(graph.edges, is_dropped);
  return graph;
}

Graph grid_graph(size_t rows, size_t columns, bool is_directed, uint64_t seed) {
  Graph graph{rows * columns, is_directed};
  draw_edges(graph, 0, 2 * graph.vertices, seed, [&](size_t edge) {
    const size_t vertex = edge / 2;
    const size_t right = vertex % columns + 1 < columns ? vertex + 1 : vertex;  // a self loop is dropped
    const size_t below = vertex / columns + 1 < rows ? vertex + columns : vertex;
    return std::pair(vertex, edge % 2 == 0 ? right : below);
  });
  return graph;
}

}  // namespace ladder
