// Picks the reader for a graph file, and puts the file's name and line on its errors.
#include <fmt/format.h>

#include <ladder/files.hpp>

#include "readers.hpp"

namespace ladder {
namespace {

constexpr size_t most_file_bytes = size_t{4} << 30;

// The end of the text counts as its last line.
size_t line_number(std::string_view text, const char* place) {
  size_t line = 1;
  for (take_line(text); !text.empty() && text.data() <= place; take_line(text)) ++line;
  return line;
}

Graph read_graph(std::string bytes, bool is_directed) {
  const std::string_view text = plain_text_of(bytes, "a graph");
  Batches batches;
  try {
    if (const auto banner = find_banner(text)) return read_matrix_market(text, *banner, is_directed);
    batches = read_edge_list(text);
  } catch (const BadLine& bad) {
    throw UsageError(fmt::format("line {}: {}", line_number(text, bad.place), bad.what()));
  }
  std::string().swap(bytes);  // numbering needs the memory
  return number_vertices(std::move(batches), is_directed);
}

}  // namespace

Graph load_graph(const std::string& path, bool is_directed) {
  std::string bytes = read_file(path, most_file_bytes);
  return naming_file(path, [&] {
    Graph graph = read_graph(std::move(bytes), is_directed);
    simplify(graph);
    if (graph.edges.size() > most_edges) throw UsageError("more edges than the limit of 2^30");
    return graph;
  });
}

}  // namespace ladder
