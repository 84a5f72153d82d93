// Picks the reader for a graph file.
#include <fmt/format.h>

#include <algorithm>
#include <ladder/files.hpp>

#include "readers.hpp"

namespace ladder {
namespace {

constexpr size_t most_file_bytes = size_t{4} << 30;

enum class ReadAs { graph, matrix };

// The edges must be sorted. A file may list an undirected edge in one direction or in both.
void add_mirror_images(Graph& matrix) {
  const auto ends_of = [](const Edge& edge) { return std::pair(edge.from, edge.to); };
  std::vector<Edge> images;
  for (const Edge& edge : matrix.edges) {
    const auto listed = std::ranges::equal_range(matrix.edges, std::pair(edge.to, edge.from), {}, ends_of);
    if (listed.empty()) {
      images.push_back({edge.to, edge.from, edge.weight});
    } else if (listed.front().weight != edge.weight) {
      throw UsageError(fmt::format(
          "entries ({0}, {1}) and ({1}, {0}) differ; if the matrix is not symmetric, give --directed",
          matrix.id_of(edge.from), matrix.id_of(edge.to)));
    }
  }
  matrix.edges.insert(matrix.edges.end(), images.begin(), images.end());
  merge_repeats(matrix, Repeats::keep_first);  // There are none, but this sorts the edges.
}

Graph load(const std::string& path, ReadAs kind, bool is_directed, const TableOptions& options) {
  std::string bytes = read_file(path, most_file_bytes);
  return read_text(path, bytes, "a graph", [&](std::string_view text) {
    Graph graph;
    const auto banner = find_banner(text);
    if (banner) {
      options.refuse_for("a Matrix Market file");
      graph = read_matrix_market(path, text, *banner, is_directed || kind == ReadAs::matrix);
    } else {
      Batches batches = read_edge_list(path, text, options);
      std::string().swap(bytes);  // numbering needs the memory
      graph = number_vertices(std::move(batches), is_directed || kind == ReadAs::matrix);
    }
    if (kind == ReadAs::graph) {
      simplify(graph);
    } else {
      merge_repeats(graph, Repeats::add_up);
      if (!banner && !is_directed) add_mirror_images(graph);
    }
    if (graph.edges.size() > most_edges) throw UsageError("more edges than the limit of 2^30");
    return graph;
  });
}

}  // namespace

Graph load_graph(const std::string& path, bool is_directed, const TableOptions& options) {
  return load(path, ReadAs::graph, is_directed, options);
}

Graph load_sparse_matrix(const std::string& path, bool is_directed, const TableOptions& options) {
  return load(path, ReadAs::matrix, is_directed, options);
}

}  // namespace ladder
