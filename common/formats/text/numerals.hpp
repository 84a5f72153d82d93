// Numbers as spreadsheets and scripts write them.
#pragma once

#include <optional>
#include <string_view>

namespace ladder {

std::string_view without_plus(std::string_view cell);

// Throws BadLine.
void require_ascii(std::string_view cell);

// The whole of `text`, with a decimal point or comma, or nothing.
std::optional<double> parse_real(std::string_view text);

// As 1,234 and 1.000 may, where 0,234 and 1,23 may not.
bool may_group_thousands(std::string_view cell);
bool may_space_thousands(std::string_view cell);  // as 1 234 may

// Of a whole number. NumPy's 1.200000000000000000e+01 and R's 1e+05 are exact; a spreadsheet's 1.23457E+11
// has lost digits.
bool may_be_rounded(std::string_view cell, double value);

// Of a line of numbers. Beside semicolons or tabs, a comma is part of a number, unless a blank follows it.
char separator_in(std::string_view line);

}  // namespace ladder
