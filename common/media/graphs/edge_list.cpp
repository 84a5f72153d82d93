// Edge lists: a table in which two columns hold an edge's ends, and perhaps a third its weight.
#include <algorithm>
#include <cctype>

#include "readers.hpp"
#include "text/table.hpp"

namespace ladder {
namespace {

using Columns = std::vector<size_t>;
using std::ranges::all_of, std::ranges::any_of;

// Only letters and digits count, and not those of "node" or "id": FromNodeId is "from", and node_1 is "1".
std::string plain_name(std::string_view heading) {
  std::string name = is_number(heading) ? "number" : lower_case(heading.substr(0, 40));
  std::erase_if(name, [](unsigned char c) { return c < 128 && !std::isalnum(c); });
  for (const std::string_view filler : {"node", "vertex", "id"}) {
    if (name != filler && has(name, filler)) name.erase(name.find(filler), filler.size());
  }
  return name.starts_with("weight") || name == "edgeweight" ? "weight" : name;
}

// Three columns of whole numbers may also be row numbers and two ends, or a small adjacency matrix.
bool may_be_other_than_edges(const Table& table) {
  const std::vector<Row>& r = table.sample;
  const auto is_zero = [&](size_t i) { return parse_real(r[i][i]) == 0.0; };
  if (table.width == 3 && r.size() == 3 && is_zero(0) && is_zero(1) && is_zero(2)) return true;
  const auto has_fraction = [](const Row& row) { return has(row[2], "."); };
  if (table.width != 3 || table.separator == blanks || any_of(r, has_fraction)) return false;
  const auto leads_on = [](const Row& row, const Row& next) { return row[1] == next[0]; };
  const bool is_path = std::equal(r.begin(), r.end() - 1, r.begin() + 1, leads_on);
  return !is_path && (table.first_column_counts_from(0) || table.first_column_counts_from(1));
}

Columns edge_columns(const Table& table) {
  Columns sources, targets, weights, others, unknown;
  for (const size_t i : table.columns) {
    const std::string name = plain_name(table.names[i]);
    if (is_among("|source|src|from|start|u|1|", name))
      sources.push_back(i);
    else if (is_among("|target|tgt|dst|dest|destination|to|end|v|2|", name))
      targets.push_back(i);
    else if (is_among("|weight|w|wt|cost|distance|dist|length|capacity|value|score|strength|", name))
      weights.push_back(i);
    else if (!is_among("||id|edge|idx|index|row|key|type|label|year|date|timestamp|", name) &&
             any_of(table.sample, [&](const Row& row) { return any_of(row[i], is_digit); }))
      unknown.push_back(i);
    if (weights.empty() || weights.back() != i) others.push_back(i);
  }
  const bool names_ends = sources.size() == 1 && targets.size() == 1;
  const bool has_names = (table.has_header || (table.separator != blanks && !weights.empty())) &&
                         !all_of(table.names, is_number);
  if (!names_ends && !has_names && table.columns.size() < 4 && !may_be_other_than_edges(table))
    return table.columns;
  Columns found = names_ends ? Columns{sources[0], targets[0]} : has_names ? others : Columns{};
  const bool is_clear =
      found.size() == 2 && (weights.size() == 1 || (weights.empty() && (!names_ends || unknown.empty())));
  found.insert(found.end(), weights.begin(), weights.end());
  if (is_clear) return found;
  throw bad_cell(
      (has_names ? table.names : table.sample[0]).line(),
      "may have row numbers or other columns; --columns names an edge's ends and any weight, as in "
      "1,2,3. An adjacency matrix or a bare decimal comma must be rewritten");
}

// networkx writes {} or {'weight': 0.5, 'colour': 'red'}, and takes a weight that is not there as 1.
float weight_in(std::string_view cell, const NumberReader& numbers) {
  if (!cell.starts_with('{') || !cell.ends_with('}')) return numbers.real(cell, largest_weight);
  const size_t key = std::min(cell.find("'weight':"), cell.find("\"weight\":"));
  if (key == cell.npos) return 1;
  const std::string_view value = cell.substr(cell.find(':', key) + 1);
  return numbers.real(trim(value.substr(0, value.find_first_of(",}"))), largest_weight);
}

// "5 3" may say that 3 edges between 5 vertices follow, perhaps each in both directions; so may "5 5 3".
bool may_open_with_counts(const Batches& batches) {
  const FileEdge& first = std::ranges::find_if_not(batches, &Batches::value_type::empty)->front();
  const size_t below = count_edges(batches) - 1;
  const auto fits = [&](const FileEdge& e) { return &e == &first || std::max(e.from, e.to) <= first.from; };
  const bool is_size_line = first.to == first.from && first.weight == static_cast<float>(below);
  return below > 0 && (first.to == below || 2 * first.to == below || is_size_line) &&
         all_of(batches, [&](const auto& batch) { return all_of(batch, fits); });
}

}  // namespace

Batches read_edge_list(const std::string& path, std::string_view text, const TableOptions& options) {
  if (text.starts_with("% bip "))  // read as one set of ids, KONECT's user 1 and film 1 would be one vertex
    throw BadLine(text, "a bipartite graph; make its two columns' ids distinct, and remove this line");
  Table table(text, options, Table::Holds::edges);
  if (options.columns.empty()) table.choose(edge_columns(table));
  const Columns& columns = table.columns;
  if (columns.size() < 2 || columns.size() > 3 || columns[0] == columns[1])
    throw UsageError(plural(columns.size(), "column") +
                     "; an edge is two ids, in two columns, and perhaps a weight");
  const auto parse = [&](Row& row) -> FileEdge {
    table.require_width(row);
    return {table.numbers.whole<uint64_t>(row[columns[0]]), table.numbers.whole<uint64_t>(row[columns[1]]),
            columns.size() > 2 ? weight_in(row[columns[2]], table.numbers) : 1};
  };
  const bool is_usual =
      columns == (table.width == 2 ? Columns{0, 1} : Columns{0, 1, 2}) && table.numbers.decimal_mark == '.';
  const auto takes_plain = [&](const FileEdge&, size_t cells) { return is_usual && cells == table.width; };
  Batches batches = read_batches(
      table.body, {table.separator, parse, takes_plain, most_edges, "more edges than the limit of 2^30"});
  if (may_open_with_counts(batches)) table.doubt_first_row("may count the vertices and the edges");
  note_input({path, FileKind::other, table.summary(count_edges(batches))});
  return batches;
}

}  // namespace ladder
