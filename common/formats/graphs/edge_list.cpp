// Edge lists: two ids and perhaps a weight on each line.
#include <fmt/format.h>
#include <ladder/numbers.hpp>

#include "cells.hpp"
#include "layout.hpp"
#include "readers.hpp"

namespace ladder {
namespace {

// KONECT's first line says so. Read as one set of ids, user 1 and film 1 would become one vertex.
void refuse_bipartite(std::string_view text) {
  if (!text.starts_with("% bip ")) return;
  throw bad_cell(take_line(text),
                 "marks a bipartite graph, whose columns number different vertices; "
                 "make their ids distinct and remove this line");
}

// Three ways for a row to lose its weight, or part of it, and still look well formed.
void require_whole_weight(const Row& row, const Layout& layout) {
  if (layout.named_columns == 0 && layout.separator == '\t' && row[layout.weight].empty() &&
      row.size() > layout.weight)
    throw bad_cell(row.line(),
                   "has two tabs where its weight belongs; use one, or give the columns a header");
  if (layout.weight >= layout.named_columns || layout.separator == ' ') return;
  if (layout.weight > std::max(layout.from, layout.to) + 1 && row.size() <= layout.weight &&
      row.comment().find(layout.separator) != row.line().npos)
    throw bad_cell(row.comment(),
                   "is a comment that hides the weight's column; quote the cell if it is text");
  if (layout.separator == ',' && layout.weight + 1 == layout.named_columns &&
      row.size() == layout.named_columns + 1 && parse_integer<int64_t>(row[layout.weight]) &&
      parse_integer<uint64_t>(row[layout.weight + 1])) {
    throw bad_cell(row.line(),
                   "has more cells than the header; if its weight has a decimal comma, use a point");
  }
}

FileEdge parse_edge(Row& row, const Layout& layout) {
  // People who type their files mix tabs and spaces.
  if (layout.separator == '\t' && (has(row[layout.from], " ") || has(row[layout.to], " ")))
    row.split(row.line(), ' ');
  if (row.size() <= std::max(layout.from, layout.to)) {
    throw bad_cell(row.line(), fmt::format("has {}; an edge needs two ids, separated as on the first row",
                                           row.size() == 1 ? "one column only" : "too few columns"));
  }
  require_whole_weight(row, layout);
  return {parse_id(row[layout.from]), parse_id(row[layout.to]),
          parse_weight(row[layout.weight], layout.has_decimal_commas)};
}

}  // namespace

Batches read_edge_list(std::string_view text) {
  refuse_bipartite(text);
  const Layout layout = layout_of(text);
  const bool is_usual =
      layout.from == 0 && layout.to == 1 && layout.weight == 2 && !layout.has_decimal_commas;
  Batches batches =
      read_batches(layout.body, {.separator = layout.separator,
                                 .parse = [&](Row& row) { return parse_edge(row, layout); },
                                 .takes_plain = [&](const FileEdge&, size_t) { return is_usual; },
                                 .most_rows = most_edges,
                                 .too_many = "more edges than the limit of 2^30"});
  if (count_edges(batches) == 0) throw BadLine(text.substr(text.size()), "the file ends with no edges");
  return batches;
}

}  // namespace ladder
