#include "numerals.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "lines.hpp"

namespace ladder {
namespace {

// Tabs and spaces may be mixed, but that must not hide a spreadsheet's empty cell, or split its 1 000.
char blank_separator_in(std::string_view line) {
  if (has(line, "\t\t")) return '\t';
  if (!has(line, "\t") || !has(line, " ")) return ' ';
  const Row cells(line, '\t');
  for (size_t column = 0; column < cells.size(); ++column) {
    if (may_space_thousands(cells[column])) return '\t';
  }
  return ' ';
}

}  // namespace

std::string_view without_plus(std::string_view cell) {
  return cell.substr(cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0);
}

void require_ascii(std::string_view cell) {
  if (std::ranges::any_of(cell, [](unsigned char c) { return c > 127; }))
    throw bad_cell(cell, "is not plain ASCII; a typeset minus sign or space is not part of a number");
}

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (const size_t length = stop - text.data(); length < text.size()) {
    if (*stop != ',' || std::ranges::count(text, ',') > 1) return std::nullopt;
    return parse_real(std::string(text).replace(length, 1, "."));
  }
  if (error == std::errc::result_out_of_range) return has(lower_case(text), "e-") ? 0 : HUGE_VAL;
  return error == std::errc{} ? std::optional(value) : std::nullopt;
}

bool may_group_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const size_t mark = cell.find_first_of(",.");
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0' &&
         std::ranges::all_of(cell.substr(mark + 1), is_digit);
}

bool may_space_thousands(std::string_view cell) {
  const size_t space = cell.find(' ');
  return space != cell.npos &&
         may_group_thousands(std::string(cell.substr(0, cell.find(' ', space + 1))).replace(space, 1, ","));
}

bool may_be_rounded(std::string_view cell, double value) {
  const std::string_view mantissa = cell.substr(0, cell.find_first_of("eE"));
  const auto digits = static_cast<double>(std::ranges::count_if(mantissa, is_digit));
  const bool is_exact = std::abs(value) < std::pow(10, digits) || (digits == 1 && has(cell, "e"));
  return !is_exact || std::abs(value) >= 0x1p53;
}

char separator_in(std::string_view line) {
  line = trim(line.substr(0, line.find('#')));
  if (has(line, ";")) return ';';
  const size_t comma = line.find(',');
  const bool commas_separate =
      comma != line.npos && (!has(line, "\t") || line.find_first_of(" \t", comma) == comma + 1);
  return commas_separate ? ',' : blank_separator_in(line);
}

}  // namespace ladder
