// Numbers as spreadsheets and scripts write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ladder {

// Parses the whole of `text`, with a decimal point, or returns nullopt. Infinity and NaN are refused.
std::optional<double> parse_real(std::string_view text);

// Rewrites a cell with a decimal point and no thousands separators. Returns nullopt if the cell is not a
// number with that decimal mark.
std::optional<std::string> plain_numeral(std::string_view cell, char decimal_mark);

inline bool is_number(std::string_view cell) { return plain_numeral(cell, '.') || plain_numeral(cell, ','); }

constexpr const char* missing_value = "a value is missing; fill it in, or remove its row";

// Reads a table's cells. Only 1,234 and 1.234 depend on its decimal mark. Throws BadLine.
struct NumberReader {
  char decimal_mark = '.';
  bool is_stated = false;  // whether the user gave the decimal mark

  float real(std::string_view cell, double largest) const;
  template <class Integer>  // int or uint64_t
  Integer whole(std::string_view cell) const;
};

}  // namespace ladder
