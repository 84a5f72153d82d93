// Picks the reader for a graph file.
#include <ladder/files.hpp>

#include "readers.hpp"

namespace ladder {

constexpr size_t most_file_bytes = size_t{4} << 30;

Graph load_graph(const std::string& path, bool is_directed, const TableOptions& options) {
  std::string bytes = read_file(path, most_file_bytes);
  return read_text(path, bytes, "a graph", [&](std::string_view text) {
    Graph graph;
    if (const auto banner = find_banner(text)) {
      options.refuse_for("a Matrix Market file");
      graph = read_matrix_market(path, text, *banner, is_directed);
    } else {
      Batches batches = read_edge_list(path, text, options);
      std::string().swap(bytes);  // numbering needs the memory
      graph = number_vertices(std::move(batches), is_directed);
    }
    simplify(graph);
    if (graph.edges.size() > most_edges) throw UsageError("more edges than the limit of 2^30");
    return graph;
  });
}

}  // namespace ladder
