// Matrices of whole numbers in text files, a row on each line.
#pragma once

#include <ladder/table_options.hpp>
#include <string>
#include <vector>

namespace ladder {

struct MatrixFile {
  size_t columns = 0;
  std::vector<int> values{};    // row after row
  std::vector<size_t> lines{};  // the line of each row, from 1
};

// Throws UsageError, with the file's name and the first bad line.
MatrixFile load_matrix(const std::string& path, const TableOptions& options = {});

// Like load_matrix, but the file must have one column or one row.
MatrixFile load_list(const std::string& path, const TableOptions& options = {});

// Separates values with commas for .csv, tabs for .tsv, and otherwise spaces. T is int or float.
template <class T>
void save_matrix(const std::string& path, const std::vector<T>& values, size_t columns);

}  // namespace ladder
