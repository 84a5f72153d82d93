// Picks the reader for a graph file.
#include <ladder/files.hpp>

#include "readers.hpp"

namespace ladder {
namespace {

constexpr size_t most_file_bytes = size_t{4} << 30;

enum class ReadAs { graph, matrix };

void list_both_directions(Graph& graph) {
  for (size_t i = 0, count = graph.edges.size(); i < count; ++i) {
    const Edge edge = graph.edges[i];
    if (edge.from != edge.to) graph.edges.push_back({edge.to, edge.from, edge.weight});
  }
  graph.is_directed = true;
  merge_repeats(graph, Repeats::keep_first);  // There are none, but this sorts the edges.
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
      graph = number_vertices(std::move(batches), is_directed);
    }
    if (kind == ReadAs::graph) {
      simplify(graph);
    } else {
      merge_repeats(graph, banner ? Repeats::add_up : Repeats::keep_first);
      if (!graph.is_directed) list_both_directions(graph);
    }
    if (graph.edges.size() > most_edges) throw UsageError("more edges than the limit of 2^30");
    return graph;
  });
}

}  // namespace

Graph load_graph(const std::string& path, bool is_directed, const TableOptions& options) {
  return load(path, ReadAs::graph, is_directed, options);
}

Graph load_matrix(const std::string& path, bool is_directed, const TableOptions& options) {
  return load(path, ReadAs::matrix, is_directed, options);
}

}  // namespace ladder
