#include "table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ladder/numbers.hpp>
#include <span>

namespace ladder {
namespace {

using std::ranges::all_of, std::ranges::any_of, std::ranges::none_of;
using Text = std::string_view;

constexpr size_t sampled_rows = 1000, sampled_bytes = size_t{1} << 22, most_title_lines = 10;

bool is_missing(Text cell) { return is_among("|na|n/a|#n/a|nan|inf|infinity|null|none|", cell); }
bool is_year(Text cell) { return parse_integer<int>(cell) >= 1900 && parse_integer<int>(cell) <= 2100; }
bool is_one_number(Text a, Text b) { return b.starts_with('0') && is_number(fmt::format("{} {}", a, b)); }
bool fits(const Table& t, const Row& row) { return row.size() <= t.width && t.width <= row.padded_size(); }

// A cell such as 1O or $5 is a slip, and not a name. In UTF-8, those two bytes begin a minus or a currency.
bool is_name(Text cell) {
  const auto c = static_cast<unsigned char>(cell.empty() ? ' ' : cell[0]);
  return (std::isalpha(c) || c == '_' || (c > 127 && c != 0xe2 && c != 0xc2)) && !is_missing(cell);
}

bool is_header(const Row& r) { return any_of(r, is_name) && none_of(r, is_number) && none_of(r, is_missing); }

// Beside semicolons, tabs, or blanks between numbers, a comma is part of a number.
char separator_of(Text line) {
  const auto has_two_numbers = [](Text text) {
    const Row words(text, blanks);
    return is_number(words[0]) && is_number(words[1]) && !is_number(text);
  };
  if (Row(line, ';').padded_size() > 1) return ';';
  if (const Row cells(line, '\t'); cells.size() > 1 && !has(line, ",\t"))
    return any_of(cells, has_two_numbers) ? blanks : '\t';
  if (Row(line, ',').padded_size() > 1 && !has_two_numbers(line)) return ',';
  return Row(line, blanks).size() > 1 ? blanks : '\t';
}

// The line that sets the separator and the width: the first with a number that is as long as one nearby.
Text model_line(const std::vector<Text>& lines) {
  const auto cells = [](Text line) { return Row(line, separator_of(line)); };
  Text longest;
  for (size_t i = 0; i < lines.size(); ++i) {
    const Row row = cells(lines[i]);
    if (none_of(row, is_number)) continue;
    const auto matches = [&](size_t j) { return j < lines.size() && cells(lines[j]).size() == row.size(); };
    if (matches(i - 1) || matches(i + 1) || matches(i + 2)) return lines[i];
    if (row.size() > cells(longest).size()) longest = lines[i];
  }
  return longest.empty() ? throw UsageError("the file has no row of plain numbers") : longest;
}

// The lines 0,5 and 1,000 may each be one number or two. Returns the separator.
char settle_commas(const Table& table, const std::vector<Text>& lines, Text model) {
  const auto are_numbers_with = [&](char mark) {
    const auto is_read = [&](Text cell) { return plain_numeral(cell, mark).has_value(); };
    const auto suits = [&](Text line) {
      return is_name(line) ? !has(line, ",") : all_of(Row(line, loose_comma), is_read);
    };
    return Row(model, loose_comma).size() < Row(model, ',').size() && all_of(lines, suits);
  };
  const auto& [columns, has_header, stated_mark] = table.options;
  if (stated_mark) return are_numbers_with(stated_mark) ? loose_comma : ',';
  const bool are_thousands = are_numbers_with('.');
  const bool takes_fractions = table.holds == Table::Holds::reals || is_name(lines[0]);
  const bool is_doubtful = are_thousands || (takes_fractions && are_numbers_with(','));
  if (!is_doubtful || !(columns.empty() || columns == "1")) return ',';
  constexpr auto advice = "--columns 1-{} reads it as a separator, and --decimal {} as part of a number";
  const std::string cure = fmt::format(advice, Row(model, ',').size(), are_thousands ? "point" : "comma");
  throw bad_cell(model, "has a comma that may be part of a number; " + cure);
}

// Whole numbers may name columns: years, pandas' 0,1,2, or a run such as 1,2,3 after a label.
bool may_be_header(const Table& table, size_t index) {
  const Row& row = table.sample[index];
  const auto below = std::span(table.sample).subspan(index + 1);
  const std::span numbers(std::ranges::find_if(row, is_number), row.end());
  const size_t labels = row.size() - numbers.size();
  if (below.empty() || numbers.empty()) return false;
  const bool is_graph = table.holds == Table::Holds::edges;
  const auto has_year = [&](const Row& r) { return is_year(r[labels]); };
  if (!is_graph && all_of(numbers, is_year) && none_of(below, has_year)) return true;

  size_t next = labels > 0 ? parse_integer<size_t>(numbers[0]).value_or(0) : 0;
  if (any_of(numbers, [&](Text cell) { return cell != std::to_string(next++); })) return false;
  if (labels > 0) return table.separator != blanks && (numbers.size() > 1 || row[0].empty());
  if (!is_graph && all_of(below, [&](const Row& r) { return has(r[table.width - 1], "."); })) return true;
  if (table.width == 1 || table.separator == blanks || table.first_column_counts_from(0)) return false;
  const auto touches_0 = [](const Row& r) { return r[0] == "0" || r[1] == "0"; };  // then 0,1 is an edge
  return !(is_graph && table.width == 2 && any_of(below, touches_0));
}

// A title's lines begin with a word, and are no rows of the table.
void take_header(Table& table) {
  std::vector<Row>& rows = table.sample;
  size_t& above = table.skipped_lines;
  while (above < most_title_lines && above + 1 < rows.size() && is_name(rows[above][0]) &&
         (rows[above].size() != table.width || (table.width == 1 && is_header(rows[above + 1]))))
    ++above;
  const std::optional<bool> stated = table.options.has_header;
  const bool is_named = stated != false && fits(table, rows[above]) && is_header(rows[above]);
  table.has_header = stated.value_or(is_named);
  if (is_named || (table.has_header && (above == 0 || may_be_header(table, above)))) ++above;
  // With no header below them, such lines may be data that is cut short.
  const auto may_be_data = [&](const Row& row) { return row.size() > 1 || is_name(rows[above][0]); };
  if (!table.has_header && any_of(std::span(rows).first(above), may_be_data)) above = 0;
  if (above > 0) table.body.remove_prefix(rows[above - 1].line().end() - table.text.begin());
  if (table.has_header && fits(table, rows[above - 1])) table.names = rows[above - 1];
  rows.erase(rows.begin(), rows.begin() + above);
  if (table.has_header || stated) return;

  Text comment, rest = table.body;  // NumPy and SNAP write the names in a comment, just above the data
  while (rest.data() < rows[0].line().data()) comment = take_line(rest);
  const Row words(comment.starts_with('#') && !has(comment, "\"") ? comment.substr(1) : "", table.separator);
  if (fits(table, words) && is_header(words)) table.names = words;
}

std::vector<size_t> columns_of(const Table& table) {
  std::vector<size_t> columns;
  for (const Text wanted : Row(table.options.columns, ',')) {
    const size_t dash = wanted.find('-');
    size_t first = parse_integer<size_t>(wanted.substr(0, dash)).value_or(0),
           last = parse_integer<size_t>(wanted.substr(dash + 1)).value_or(0);
    const auto is_wanted = [&](Text name) { return lower_case(name) == lower_case(wanted); };
    if ((first == 0 || last > table.width) && std::ranges::count_if(table.names, is_wanted) == 1)
      first = last = 1 + (std::ranges::find_if(table.names, is_wanted) - table.names.begin());
    if (first == 0 || first > last || last > table.width)
      throw UsageError(fmt::format("'{}' does not name a column of {}", printable(wanted), table.width));
    while (first <= last) columns.push_back(first++ - 1);
  }
  for (size_t i = 0; i < table.width && Row(table.options.columns, ',').size() == 0; ++i) {
    const bool is_margin = table.has_header && table.names.size() > 0
                               ? is_among("||unnamed: 0|index|", table.names[i])
                               : all_of(table.sample, [&](const Row& row) { return row[i].empty(); });
    if (!columns.empty() || !is_margin || i + 1 == table.width) columns.push_back(i);
  }
  return columns;
}

}  // namespace

Table::Table(Text text, const TableOptions& options, Holds holds)
    : text(text), body(text), options(options), holds(holds) {
  std::vector<Text> lines;
  for (Text rest = text, line; lines.size() < sampled_rows && !(line = take_content_line(rest)).empty();) {
    lines.push_back(line);
    if (lines.size() > 3 && text.size() - rest.size() > sampled_bytes) break;
  }
  const Text model = model_line(lines);
  separator = separator_of(model);
  if (separator == ',' && holds != Holds::edges) separator = settle_commas(*this, lines, model);
  const size_t padded_width = Row(model, separator).padded_size();
  for (const Text line : lines) {  // columns at the end that are empty throughout do not count
    const Row& row = sample.emplace_back(line, separator);
    if (row.padded_size() == padded_width) width = std::max(width, row.size());
  }
  // R's write.table begins each row with its name in quotes, and leaves that column out of the header.
  has_row_names = width > 2 && is_header(sample[0]) && sample[0].size() + 1 == width &&
                  model.starts_with('"') && !model.ends_with('"');
  width -= has_row_names;
  take_header(*this);
  if (sample.empty()) throw UsageError("the file has no row below its header");

  const bool may_be_split = (separator == ',' || separator == blanks) && options.columns.empty();
  for (Row& row : sample) {
    require_width(row);
    if (may_be_split && !has_header && std::ranges::adjacent_find(row, is_one_number) != row.end())
      throw bad_cell(row.line(), "may have a thousands separator; remove it, or give --columns");
  }
  if (may_be_header(*this, 0)) doubt_first_row("may be a header");
  choose(columns_of(*this));
}

// A cell such as 0,5 or 0.25 shows the decimal mark. With none, it is the comma only beside semicolons.
void Table::choose(const std::vector<size_t>& chosen) {
  columns = chosen;
  const auto is_shown = [&](char mark, char other) {
    const auto shows = [&](Text cell) { return !plain_numeral(cell, other) && plain_numeral(cell, mark); };
    return any_of(sample,
                  [&](const Row& r) { return any_of(chosen, shows, [&](size_t i) { return r[i]; }); });
  };
  const char shown = is_shown(',', '.') || (separator == ';' && !is_shown('.', ',')) ? ',' : '.';
  numbers = {options.decimal_mark ? options.decimal_mark : shown, options.decimal_mark != 0};
}

bool Table::first_column_counts_from(size_t first) const {
  return sample.size() > 1 &&
         all_of(sample, [&](const Row& row) { return row[0] == std::to_string(first++); });
}

void Table::require_width(Row& row) const {
  if (has_row_names) row.drop_first();
  if (!fits(*this, row) && separator == '\t' && all_of(Row(row.line(), blanks), is_number))
    row.split(row.line(), blanks);  // people who type their files mix tabs and spaces
  if (fits(*this, row)) return;
  std::string cause = "has " + plural(row.size(), "cell") + ", but the table has " + plural(width, "column");
  if (holds == Holds::edges) cause += "; a row is one edge, and not a list of neighbours";
  if (separator == ',' && row.size() != 1)
    cause += "; a number with a comma in it needs quotes and --decimal";
  if (&row == sample.data() && !has_header) cause += "; --header skips a header or counts";
  throw bad_cell(row.line(), cause);
}

void Table::doubt_first_row(const std::string& reason) const {
  if (has_header || options.has_header) return;
  throw bad_cell(sample[0].line(), reason + "; --header skips it, and --no-header reads it as data");
}

void Table::read(const std::string& path, const std::function<void(const Row&, size_t)>& take) const {
  size_t rows = 0, idle_lines = 0, between = 0, number = line_number(text, body.data());
  Row row;
  std::optional<Text> gap;
  for (Text rest = body; !rest.empty(); ++number) {
    const Text line = take_line(rest);
    row.split(line, separator);
    // A row of empty cells is padding above and below the table. Within it, it is a gap, as pandas' "" is.
    if (trim(line) == "\"\"") throw BadLine(line, missing_value);
    if (row.size() == 0) {
      const bool is_empty = line.find_first_not_of(" \t,;\"") == line.npos;
      const bool has_cells =
          width == 1 ? has_header && rows > 0 : separator != blanks && has(line, {&separator, 1});
      if (is_empty && has_cells && (rows > 0 || has_header)) gap = line;
      idle_lines += rows > 0;
      continue;
    }
    if (gap) throw BadLine(*gap, missing_value);
    require_width(row);
    if (is_name(row[0]) && is_among("|total|total:|grand total|sum|sum:|mean|average|", row[0]))
      throw bad_cell(row[0], "marks a row that sums up the others; remove it");
    take(row, number);
    ++rows;
    between = idle_lines;
  }
  const Row& first = sample[0];
  if (rows > 2 && first[0] == std::to_string(rows - 1) && (width == 1 || (width == 2 && first[1] == "2")))
    doubt_first_row("may count the rows below it");
  // An output may replace the file only if nothing in it was left out.
  const bool leaves_out = columns.size() < width || skipped_lines > 0 || has(text, "#") || has(text, "%");
  const std::string gaps = between > 0 ? "; skipped " + plural(between, "line") + " between rows" : "";
  note_input({path, leaves_out ? FileKind::other : FileKind::table, summary(rows) + gaps});
}

std::string Table::summary(size_t rows) const {
  std::string list;
  for (size_t i = 0; i < columns.size(); i = i < 3 ? i + 1 : std::max(i + 1, columns.size() - 1)) {
    const Text name = has_header || columns.size() < width ? names[columns[i]] : "";
    list += fmt::format("{}{}", i == 0 ? "" : i > 4 ? ", ..., " : ", ", columns[i] + 1);
    if (!name.empty()) list += " (" + printable(name) + ")";
  }
  const size_t titles = skipped_lines - has_header;
  return fmt::format("{}; column{} {} of {}; {} header{}", plural(rows, "row"), columns.size() > 1 ? "s" : "",
                     list, width, has_header ? "a" : "no",
                     titles > 0 ? "; skipped a title of " + plural(titles, "line") : "");
}

}  // namespace ladder
