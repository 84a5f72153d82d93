#include <fmt/format.h>

#include <ladder/files.hpp>
#include <ladder/matrix_file.hpp>

#include "table.hpp"

namespace ladder {

constexpr size_t most_table_bytes = size_t{4} << 30, most_columns = size_t{1} << 24;

MatrixFile load_matrix(const std::string& path, const TableOptions& options) {
  return read_text(path, read_file(path, most_table_bytes), "a table", [&](std::string_view text) {
    if (lower_case(text.substr(0, 14)) == "%%matrixmarket")
      throw UsageError("a Matrix Market file; this needs the plain numbers, with a row on each line");
    const Table table(text, options, Table::Holds::integers);
    MatrixFile matrix{table.columns.size()};
    if (matrix.columns > most_columns) throw UsageError("more columns than the limit of 2^24");
    const bool counts_from_1 =
        (table.has_header || text.starts_with('"')) && table.first_column_counts_from(1);
    const bool may_be_index = table.sample.size() > 2 && table.separator != blanks &&
                              (table.first_column_counts_from(0) || counts_from_1);
    const bool has_labels = table.sample.size() > 1 && std::ranges::none_of(table.sample, [](const Row& row) {
                              return is_number(row[0]);
                            });
    if ((may_be_index || has_labels) && options.columns.empty() && table.width > 1 && table.columns[0] == 0)
      throw bad_cell(table.sample[0][0],
                     fmt::format("may label its row; give --columns 2-{0} or 1-{0}", table.width));
    table.read(path, [&](const Row& row, size_t line) {
      for (const size_t column : table.columns)
        matrix.values.push_back(table.numbers.whole<int>(row[column]));
      matrix.lines.push_back(line);
    });
    return matrix;
  });
}

MatrixFile load_list(const std::string& path, const TableOptions& options) {
  MatrixFile list = load_matrix(path, options);
  if (list.columns == 1 || list.lines.size() == 1) return list;
  throw UsageError(path + ": a list is one column or one row; --columns picks a column");
}

template <class T>
void save_matrix(const std::string& path, const std::vector<T>& values, size_t columns) {
  const std::string extension = extension_of(path);
  const char separator = extension == ".csv" ? ',' : extension == ".tsv" ? '\t' : ' ';
  fmt::memory_buffer text;
  for (size_t i = 0; i < values.size(); ++i) {
    fmt::format_to(fmt::appender(text), "{}", values[i]);
    text.push_back((i + 1) % columns == 0 ? '\n' : separator);
  }
  write_file(path, {text.data(), text.size()}, FileKind::table);
}

template void save_matrix(const std::string&, const std::vector<int>&, size_t);
template void save_matrix(const std::string&, const std::vector<float>&, size_t);

}  // namespace ladder
