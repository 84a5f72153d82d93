#include "cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ladder/graph.hpp>
#include <ladder/numbers.hpp>

#include "text.hpp"

namespace ladder {
namespace {

std::string_view without_plus(std::string_view cell) {
  return cell.substr(cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0);
}

// The whole of `text`, with a decimal point or comma, or nothing.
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

// NumPy's 1.200000000000000000e+01 and R's 1e+05 are exact. A spreadsheet's 1.23457E+11 has lost digits.
uint64_t id_with_exponent(std::string_view cell, double value) {
  const std::string_view mantissa = cell.substr(0, cell.find_first_of("eE"));
  const auto digits = static_cast<double>(std::ranges::count_if(mantissa, is_digit));
  const bool is_exact = value < std::pow(10, digits) || (digits == 1 && has(cell, "e"));
  if (!is_exact || value >= 0x1p53) throw bad_cell(cell, "may be a rounded id; write all its digits");
  return static_cast<uint64_t>(value);
}

// networkx writes {} or {'weight': 0.5, 'colour': 'red'}.
std::string_view weight_attribute(std::string_view attributes) {
  if (!attributes.ends_with('}')) throw bad_cell(attributes, "has no closing brace");
  const size_t key = std::min(attributes.find("'weight':"), attributes.find("\"weight\":"));
  if (key == attributes.npos) return {};
  const std::string_view value = attributes.substr(attributes.find(':', key) + 1);
  return trim(value.substr(0, value.find_first_of(",}")));
}

}  // namespace

bool may_group_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const size_t mark = cell.find_first_of(",.");
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0' &&
         std::ranges::all_of(cell.substr(mark + 1), is_digit);
}

uint64_t parse_id(std::string_view cell) {
  if (const auto id = parse_integer<uint64_t>(cell)) return *id;
  if (cell.empty()) throw BadLine(cell, "an id's cell is empty");
  const std::string_view number = without_plus(cell);
  if (may_group_thousands(number)) throw bad_cell(cell, "is not an id: write it with digits alone");
  // 3.0 is not read as a double, which would drop bits past 2^53.
  const size_t mark = std::min(number.find_first_of(".,"), number.size());
  const auto whole = parse_integer<uint64_t>(number.substr(0, mark));
  if (whole && number.find_first_not_of('0', mark + 1) == number.npos) return *whole;

  const std::optional<double> value = parse_real(number);
  if (!value || std::isnan(*value)) throw bad_cell(cell, "is not an id: ids are whole numbers");
  if (std::signbit(*value)) throw bad_cell(cell, "is a negative id");
  if (*value >= 0x1p64) throw bad_cell(cell, "is past the largest id, 2^64 - 1");
  if (*value != std::floor(*value) || !has(lower_case(cell), "e")) throw bad_cell(cell, "is a fractional id");
  return id_with_exponent(cell, *value);
}

float parse_weight(std::string_view cell, bool has_decimal_commas) {
  if (cell.starts_with('{')) cell = weight_attribute(cell);
  if (cell.empty()) return 1;
  const std::optional<double> weight = parse_real(without_plus(cell));
  if (!weight) throw bad_cell(cell, "is not a weight: weights are plain numbers");
  if (!std::isfinite(*weight)) throw bad_cell(cell, "is not a finite weight");
  if (std::abs(*weight) > largest_weight)
    throw bad_cell(cell, fmt::format("is past the largest weight, {}", largest_weight));
  if (has(cell, has_decimal_commas ? "." : ",") && may_group_thousands(cell))
    throw bad_cell(
        cell, "may have a thousands separator; write every weight without one, and with a decimal point");
  return static_cast<float>(*weight);
}

}  // namespace ladder
