// Graphs on the host: read from a file or generated, as a list of edges and as compressed sparse rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ladder/table_options.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ladder {

// With these limits every index fits in 32 bits, and so does a vertex index plus an entry index.
constexpr size_t most_vertices = size_t{1} << 30, most_edges = size_t{1} << 30;
// With this limit, the sum of a vertex's weights cannot overflow a float.
constexpr double largest_weight = 1e28;

struct Edge {
  unsigned from, to;
  float weight;

  bool operator==(const Edge&) const = default;
};

// Vertices are numbered from 0, in the order of their ids.
struct Graph {
  size_t vertices = 0;
  bool is_directed = false;
  std::vector<Edge> edges{};    // see simplify()
  std::vector<uint64_t> ids{};  // as the file has them; a generated graph has none

  // An undirected edge is in the lists of both its ends.
  size_t entries() const { return (is_directed ? 1 : 2) * edges.size(); }
  uint64_t id_of(size_t vertex) const { return ids.empty() ? vertex : ids[vertex]; }
  std::optional<unsigned> vertex_with(uint64_t id) const;
};

// Sorts the edges by `from`, then `to`, and leaves one of each. An undirected edge ends up with from <= to.
enum class Repeats { keep_first, add_up };
void merge_repeats(Graph& graph, Repeats repeats);

// Drops self loops, and all but the first of a repeated edge. Every graph below has been through this.
void simplify(Graph& graph);

// An edge list or Matrix Market file, told apart by content. Throws UsageError.
Graph load_graph(const std::string& path, bool is_directed, const TableOptions& options = {});

// The same files as square matrices, which keep their diagonals. Each edge of the result is one entry, and
// repeated entries add up. A Matrix Market file says itself whether it is symmetric.
Graph load_sparse_matrix(const std::string& path, bool is_directed, const TableOptions& options = {});

// Generated weights are from -1 to 1.

constexpr size_t edges_per_vertex = 16;  // drawn for a Kronecker graph, before repeats are dropped

// Generates Graph500's kind of graph: a few hubs, and many vertices with no edge at all.
Graph kronecker_graph(size_t vertices, bool is_directed, uint64_t seed);
// Draws exactly `edges` edges, with all pairs equally likely. Throws UsageError if there are too few pairs.
Graph uniform_graph(size_t vertices, size_t edges, bool is_directed, uint64_t seed);
// Each vertex is joined to the one on its right and the one below it.
Graph grid_graph(size_t rows, size_t columns, bool is_directed, uint64_t seed);

// Vertex v's entries in the other two arrays are those from offsets[v] up to offsets[v + 1].
struct Csr {
  std::vector<unsigned> offsets{}, neighbours{};
  std::vector<float> weights{};

  unsigned degree(size_t vertex) const { return offsets[vertex + 1] - offsets[vertex]; }
};

// to_csr builds the CSR of days 14 and 15, on all cores. `incoming` lists the edges that end at each vertex.
enum class Listing { outgoing, incoming };
Csr to_csr(const Graph& graph, Listing listing = Listing::outgoing);

}  // namespace ladder
