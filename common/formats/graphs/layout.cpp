#include "layout.hpp"

#include <algorithm>
#include <cctype>

#include "cells.hpp"
#include "formats/text/lines.hpp"
#include "formats/text/numerals.hpp"

namespace ladder {
namespace {

constexpr size_t most_title_lines = 10, sampled_rows = 1000;

enum class Role { source, target, weight, id, ignored, unknown };

// Only letters and digits count, and not those of "node" or "id": FromNodeId is "from", and node_1 is "1".
Role role_of(std::string_view heading) {
  std::string name = lower_case(heading.substr(0, 40));
  std::erase_if(name, [](unsigned char c) { return c < 128 && !std::isalnum(c); });
  for (const std::string_view filler : {"node", "vertex", "id"}) {
    if (name != filler && has(name, filler)) name.erase(name.find(filler), filler.size());
  }
  const auto is_among = [&](std::string_view names) { return has(names, " " + name + " "); };
  if (is_among(" source src from u 1 ")) return Role::source;
  if (is_among(" target tgt dst dest destination to v 2 ")) return Role::target;
  if (is_among(" id edge ")) return Role::id;
  if (name.starts_with("weight") || name == "edgeweight") return Role::weight;
  if (name.empty() || is_among(" index unnamed0 row key type label date time timestamp "))
    return Role::ignored;
  return Role::unknown;
}

std::vector<size_t> columns_with(const Row& header, Role role) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < header.size(); ++column) {
    if (role_of(header[column]) == role) columns.push_back(column);
  }
  return columns;
}

bool names_both_ends(const Row& row) {
  return !columns_with(row, Role::source).empty() && !columns_with(row, Role::target).empty();
}

bool starts_like_number(std::string_view cell) { return cell.find_first_of("0123456789+-.") == 0; }

// One number makes a row an edge, so that `1 two` is refused and not skipped.
bool is_all_words(const Row& row) {
  for (size_t column = 0; column < row.size(); ++column) {
    if (starts_like_number(row[column])) return false;
  }
  return true;
}

// Removes the header from `text`, if it has one. A title may stand above one that names both ends.
Row take_header(std::string_view& text) {
  if (text.starts_with("#,") || text.starts_with("#;")) {  // no comment, but the heading of row numbers
    std::string_view past_mark = text.substr(1);
    if (names_both_ends(Row(take_line(past_mark), text[1]))) text.remove_prefix(1);
  }
  Row header;
  std::string_view rest = text;
  for (size_t above = 0; above <= most_title_lines; ++above) {
    const std::string_view line = take_content_line(rest);
    Row row(line, separator_of(line));
    if (starts_like_number(row[0])) break;
    if (!is_all_words(row) || (above > 0 && !names_both_ends(row))) continue;
    text = rest;
    header = std::move(row);
    if (names_both_ends(header)) break;
  }
  return header;
}

bool counts_rows(const std::vector<Row>& rows, size_t column, size_t first) {
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i][column] != std::to_string(first + i)) return false;
  }
  return rows.size() > 1;
}

// The ends, where the header does not call them source and target: its first two other columns.
std::vector<size_t> unnamed_ends(const Row& header, const std::vector<Row>& rows) {
  std::vector<size_t> ends;
  for (size_t column = 0; column < header.size(); ++column) {
    const Role role = role_of(header[column]);
    if (role != Role::weight && role != Role::ignored) ends.push_back(column);
  }
  const auto may_number_rows = [&](size_t column) {
    return role_of(header[column]) == Role::id || counts_rows(rows, column, 0) ||
           counts_rows(rows, column, 1);
  };
  if (ends.size() < 2 || (ends.size() > 2 && may_number_rows(ends[0])))
    throw bad_cell(header.line(),
                   "does not say which columns hold an edge's ends; name them source and target");
  return ends;
}

// The one called weight, or else the one after the ends, unless its name or its cells say otherwise.
size_t weight_column(const Row& header, const std::vector<Row>& rows, size_t after_ends) {
  if (const auto named = columns_with(header, Role::weight); !named.empty()) return named[0];
  if (after_ends == header.size()) return after_ends;
  const auto has_digit = [&](const Row& row) { return std::ranges::any_of(row[after_ends], is_digit); };
  const bool is_text = !rows[0][after_ends].empty() && std::ranges::none_of(rows, has_digit);
  return role_of(header[after_ends]) == Role::unknown && !is_text ? after_ends : Layout::no_column;
}

void follow_header(const Row& header, const std::vector<Row>& rows, Layout& layout) {
  const std::vector<size_t> ends =
      names_both_ends(header)
          ? std::vector{columns_with(header, Role::source)[0], columns_with(header, Role::target)[0]}
          : unnamed_ends(header, rows);
  const size_t after_ends = std::max(ends[0], ends[1]) + 1;
  if (separator_of(header.line()) == ' ' && after_ends > 2 && header.size() > rows[0].size())
    throw bad_cell(header.line(), "has more words than there are columns; give each a name of one word");
  layout.from = ends[0];
  layout.to = ends[1];
  layout.weight = weight_column(header, rows, after_ends);
  layout.named_columns = header.size();
}

// R's write.table numbers its rows, and leaves that column out of the header.
bool has_unnamed_row_numbers(const Row& header, const std::vector<Row>& rows) {
  const auto has_one_more = [&](const Row& row) { return row.size() == header.size() + 1; };
  return header.size() > 1 && std::ranges::all_of(rows, has_one_more) && counts_rows(rows, 0, 1);
}

// Of a table that does not start in its sheet's first column.
size_t empty_columns_before(const std::vector<Row>& rows) {
  size_t column = 0;
  while (
      std::ranges::all_of(rows, [&](const Row& row) { return column < row.size() && row[column].empty(); }))
    ++column;
  return column;
}

std::vector<Row> first_rows(std::string_view text, char separator) {
  std::vector<Row> rows;
  try {
    while (!text.empty() && rows.size() < sampled_rows) {
      if (Row row(take_line(text), separator); row.size() > 0) rows.push_back(std::move(row));
    }
  } catch (const BadLine&) {
    // It is reported in its turn, since an earlier line may be bad too.
  }
  return rows;
}

}  // namespace

Layout layout_of(std::string_view text) {
  const Row header = take_header(text);
  Layout layout{.body = text};
  const std::string_view first_line = take_content_line(text);
  const char headers_separator = separator_of(header.line());
  const bool shares_separator = headers_separator != ' ' && first_line.find(headers_separator) != text.npos;
  layout.separator =
      names_both_ends(header) && shares_separator ? headers_separator : separator_of(first_line);

  const std::vector<Row> rows = first_rows(layout.body, layout.separator);
  if (rows.empty()) return layout;
  if (has_unnamed_row_numbers(header, rows))
    throw bad_cell(header.line(),
                   "names one column too few, and the first may be row numbers; name them all");
  // Words that do not match the columns below them are a title.
  const bool fits_columns =
      shares_separator ? header.size() >= rows[0].size() : header.size() == rows[0].size();
  if (names_both_ends(header) || (header.size() > 1 && fits_columns)) {
    follow_header(header, rows, layout);
  } else {
    const size_t margin = empty_columns_before(rows);
    for (size_t* column : {&layout.from, &layout.to, &layout.weight}) *column += margin;
  }
  const auto shows_decimal_comma = [&](const Row& row) {
    const std::string_view cell = row[layout.weight];
    return starts_like_number(cell) && has(cell, ",") &&
           (layout.separator == ';' || !may_group_thousands(cell));
  };
  layout.has_decimal_commas = std::ranges::any_of(rows, shows_decimal_comma);
  return layout;
}

}  // namespace ladder
