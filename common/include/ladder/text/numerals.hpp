// Numbers as spreadsheets and scripts write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ladder {

// The whole of `text`, with a decimal point, or nothing. Infinity and NaN are not numbers.
std::optional<double> parse_real(std::string_view text);

// The cell with a decimal point and no thousands separators. Nothing, if it is no number with that mark.
std::optional<std::string> plain_numeral(std::string_view cell, char decimal_mark);

inline bool is_number(std::string_view cell) { return plain_numeral(cell, '.') || plain_numeral(cell, ','); }

constexpr const char* missing_value = "a value is missing; fill it in, or remove its row";

// Reads a table's cells. Only 1,234 and 1.234 depend on its decimal mark. Throws BadLine.
struct NumberReader {
  char decimal_mark = '.';
  bool is_stated = false;  // by the user

  float real(std::string_view cell, double largest) const;
  template <class Integer>  // int or uint64_t
  Integer whole(std::string_view cell) const;
};

}  // namespace ladder
