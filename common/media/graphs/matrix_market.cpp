// Matrix Market: a banner, a line of sizes, then a row, a column and perhaps a value on each line.
#include <fmt/format.h>

#include <algorithm>
#include <ladder/numbers.hpp>
#include <numeric>

#include <ladder/text/numerals.hpp>
#include "readers.hpp"

namespace ladder {
namespace {

// Vertices with no edge take memory but no room in the file. Past this many, each needs a byte of it.
constexpr size_t vertices_taken_on_trust = size_t{1} << 24;

struct Header {
  bool has_values = false, is_mirrored = false, is_skew = false;
  size_t vertices = 0, entries = 0;

  size_t cells() const { return has_values ? 3 : 2; }
  bool has_index(uint64_t index) const { return index >= 1 && index <= vertices; }
};

std::string_view without_marks(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of("% \t\""), line.size()));
}

// Returns the word in lower case.
std::string one_of(std::string_view word, std::string_view choices) {
  std::string lower = lower_case(word);
  if (has(fmt::format(", {},", choices), fmt::format(", {},", lower))) return lower;
  throw bad_cell(word, fmt::format("in a Matrix Market banner is not supported; expected {}", choices));
}

Header read_banner(std::string_view banner) {
  const Row words(without_marks(banner), blanks);
  one_of(words[1], "matrix");
  one_of(words[2], "coordinate");
  const std::string field = one_of(words[3], "real, double, integer, pattern");
  const std::string symmetry = one_of(words[4], "general, symmetric, skew-symmetric");
  return {.has_values = field != "pattern",
          .is_mirrored = symmetry != "general",
          .is_skew = symmetry == "skew-symmetric"};
}

void read_sizes(const Row& row, size_t file_bytes, Header& header) {
  if (row.size() == 0) throw BadLine(row.line(), "truncated: the file ends before the matrix's size");
  const auto rows = parse_integer<size_t>(row[0]), columns = parse_integer<size_t>(row[1]),
             entries = parse_integer<size_t>(row[2]);
  const auto bad_size = [&](std::string_view complaint) { return bad_cell(row.line(), complaint); };
  if (!rows || !columns || !entries || row.size() > 3) throw bad_size("is not 'rows columns entries'");
  if (*rows != *columns) throw bad_size("is not a square matrix");
  if (*rows > most_vertices) throw bad_size("claims more vertices than the limit of 2^30");
  if (*entries > most_edges) throw bad_size("claims more edges than the limit of 2^30");
  if (*rows > std::max(vertices_taken_on_trust, file_bytes))
    throw bad_size(fmt::format("claims too many vertices for a file of {} bytes", file_bytes));
  if (*entries == 0) throw bad_size("is a matrix with no edges");
  header.vertices = *rows;
  header.entries = *entries;
}

FileEdge parse_entry(const Row& row, const Header& header) {
  if (row.size() != header.cells()) {
    throw bad_cell(row.line(), fmt::format("is not 'row column{}', as the banner says entries are",
                                           header.has_values ? " value" : ""));
  }
  const auto parse_index = [&](std::string_view cell) {
    const uint64_t index = NumberReader{}.whole<uint64_t>(cell);
    if (header.has_index(index)) return index;
    throw bad_cell(cell, fmt::format("is an index outside 1..{}", header.vertices));
  };
  return {parse_index(row[0]), parse_index(row[1]),
          header.has_values ? NumberReader{}.real(row[2], largest_weight) : 1};
}

Graph to_graph(const Batches& batches, const Header& header, bool is_directed) {
  const bool adds_reverse = is_directed && header.is_mirrored;
  Graph graph{.vertices = header.vertices, .is_directed = is_directed};
  graph.ids.resize(graph.vertices);
  std::iota(graph.ids.begin(), graph.ids.end(), 1);
  graph.edges.reserve((adds_reverse ? 2 : 1) * header.entries);
  for (const auto& batch : batches) {
    for (const FileEdge& entry : batch) {
      const unsigned from = entry.from - 1, to = entry.to - 1;
      graph.edges.push_back({from, to, entry.weight});
      if (adds_reverse && from != to)
        graph.edges.push_back({to, from, header.is_skew ? -entry.weight : entry.weight});
    }
  }
  return graph;
}

}  // namespace

std::optional<std::string_view> find_banner(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string words = lower_case(without_marks(line).substr(0, 80));
    // A comment that only begins with the format's name is no banner.
    if (words.starts_with("matrixmarket") && (!trim(line).starts_with("% ") || has(words, "coordinate")))
      return line;
    if (has_content(line)) break;
  }
  return std::nullopt;
}

Graph read_matrix_market(const std::string& path, std::string_view text, std::string_view banner,
                         bool is_directed) {
  Header header = read_banner(banner);
  std::string_view body = text.substr(banner.data() + banner.size() - text.data());
  read_sizes(Row(take_content_line(body), blanks), text.size(), header);
  const auto is_entry = [&](const FileEdge& edge, size_t cells) {
    return cells == header.cells() && header.has_index(edge.from) && header.has_index(edge.to);
  };
  const Batches batches =
      read_batches(body, {.separator = blanks,
                          .parse = [&](const Row& row) { return parse_entry(row, header); },
                          .takes_plain = is_entry,
                          .most_rows = header.entries,
                          .too_many = fmt::format("more entries than the header's {}", header.entries)});
  if (const size_t found = count_edges(batches); found < header.entries) {
    throw BadLine(text.substr(text.size()),
                  fmt::format("truncated: the file ends after {} of {} entries", found, header.entries));
  }
  note_input({path, FileKind::other,
              fmt::format("{}; columns 1 to {}; a Matrix Market header", plural(header.entries, "row"),
                          header.cells())});
  return to_graph(batches, header, is_directed);
}

}  // namespace ladder
