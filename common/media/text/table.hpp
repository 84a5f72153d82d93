// The one reader of tables: edge lists, matrices, lists and series. docs/inputs.md states its rules.
#pragma once

#include <functional>
#include <ladder/table_options.hpp>

#include <ladder/text/lines.hpp>
#include <ladder/text/numerals.hpp>

namespace ladder {

// What could be meant in two ways throws BadLine, whose message names the option that settles it.
struct Table {
  enum class Holds { edges, integers, reals };
  Table(std::string_view text, const TableOptions& options, Holds holds);

  void choose(const std::vector<size_t>& chosen);  // sets `columns` and `numbers`
  bool first_column_counts_from(size_t first) const;
  void require_width(Row& row) const;  // it may split the row again
  void doubt_first_row(const std::string& reason) const;
  // Calls `take(row, its line)` for each row of data, and notes what was read from `path`.
  void read(const std::string& path, const std::function<void(const Row&, size_t)>& take) const;
  std::string summary(size_t rows) const;

  std::string_view text, body;  // the body follows any title and header
  TableOptions options;
  Holds holds;
  char separator = '\t';
  size_t width = 0, skipped_lines = 0;
  bool has_header = false, has_row_names = false;
  Row names;                // from the header, or else from a comment in its place
  std::vector<Row> sample;  // the first rows of data
  std::vector<size_t>
      columns;  // from 0: those of --columns, or else all but an empty margin or pandas' index
  NumberReader numbers;
};

}  // namespace ladder
