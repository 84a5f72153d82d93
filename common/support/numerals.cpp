#include <ladder/text/numerals.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ladder/numbers.hpp>
#include <limits>

#include <ladder/text/lines.hpp>

namespace ladder {
namespace {

// As 1,234 and 12 345 678 are, where 0,234 and 1,23 are not.
bool is_grouped_by(char separator, std::string_view digits) {
  for (size_t from_end = 1; from_end <= digits.size(); ++from_end) {
    const char c = digits[digits.size() - from_end];
    if (from_end % 4 == 0 ? c != separator : !is_digit(c)) return false;
  }
  return digits.size() > 4 && digits[0] != '0' && digits[0] != separator;
}

// NumPy's 1.200000000000000000e+01 and R's 1e+05 are exact. A spreadsheet's 1.23457E+11 has lost digits.
bool may_be_rounded(std::string_view numeral, double value) {
  const auto digits = std::ranges::count_if(numeral.substr(0, numeral.find_first_of("eE")), is_digit);
  const bool is_exact = std::abs(value) < std::pow(10, digits) || (digits == 1 && has(numeral, "e"));
  return !is_exact || std::abs(value) >= 0x1p53;
}

std::string numeral(std::string_view cell, NumberReader reader, bool is_whole) {
  const auto [mark, is_stated] = reader;
  if (cell.empty()) throw BadLine(cell, missing_value);
  const auto expected = plain_numeral(cell, mark), other = plain_numeral(cell, mark == '.' ? ',' : '.');
  if (!expected && !other) throw bad_cell(cell, "is not a number in plain digits");
  if (!expected || !other || expected == other) return expected ? *expected : *other;
  if (is_stated || (!is_whole && cell.find(mark) != cell.npos)) return *expected;
  throw bad_cell(cell, "may have a thousands separator; --decimal point or --decimal comma settles it");
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (stop != text.data() + text.size() || text.empty() || !std::isfinite(value)) return std::nullopt;
  if (error == std::errc::result_out_of_range) return has(lower_case(text), "e-") ? 0 : HUGE_VAL;
  return value;
}

std::optional<std::string> plain_numeral(std::string_view cell, char decimal_mark) {
  if (cell.starts_with(',') || cell.ends_with(',')) return std::nullopt;
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  const size_t sign = cell.starts_with('-'), mark = std::min(cell.find(decimal_mark), cell.size());
  std::string text(cell.substr(0, mark));
  if (const size_t gap = text.find_first_of(".,' "); gap != text.npos) {
    if (!is_grouped_by(text[gap], cell.substr(sign, mark - sign))) return std::nullopt;
    std::erase(text, cell[gap]);
  }
  if (mark < cell.size()) text.append(".").append(cell.substr(mark + 1));
  return parse_real(text) ? std::optional(text) : std::nullopt;
}

float NumberReader::real(std::string_view cell, double largest) const {
  std::optional<double> value = decimal_mark == '.' ? parse_real(cell) : std::nullopt;
  if (!value) value = parse_real(numeral(cell, *this, false));
  if (std::abs(*value) > largest) throw bad_cell(cell, fmt::format("is past the limit of {}", largest));
  return static_cast<float>(*value);
}

template <class Integer>
Integer NumberReader::whole(std::string_view cell) const {
  if (const auto plain = parse_integer<Integer>(cell)) return *plain;
  const std::string text = numeral(cell, *this, true);
  // 3.0 is not read as a double, which would drop bits past 2^53.
  const size_t point = std::min(text.find('.'), text.size());
  const auto before_point = parse_integer<Integer>(text.substr(0, point));
  if (before_point && text.find_first_not_of('0', point + 1) == text.npos) return *before_point;

  constexpr Integer least = std::numeric_limits<Integer>::min(), most = std::numeric_limits<Integer>::max();
  const double value = *parse_real(text);
  const bool is_tiny = value == 0 && text.find_first_of("123456789") < text.find_first_of("eE");
  if (value != std::floor(value) || is_tiny) throw bad_cell(cell, "is not a whole number");
  if (value < least || value >= static_cast<double>(most) + 1)
    throw bad_cell(cell, fmt::format("is not from {} to {}", least, most));
  if (may_be_rounded(text, value)) throw bad_cell(cell, "may have been rounded; write all its digits");
  return static_cast<Integer>(value);
}

template int NumberReader::whole(std::string_view) const;
template uint64_t NumberReader::whole(std::string_view) const;

}  // namespace ladder
