#include "cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ladder/graph.hpp>
#include <ladder/numbers.hpp>

#include "formats/text/lines.hpp"
#include "formats/text/numerals.hpp"

namespace ladder {
namespace {

// networkx writes {} or {'weight': 0.5, 'colour': 'red'}.
std::string_view weight_attribute(std::string_view attributes) {
  if (!attributes.ends_with('}')) throw bad_cell(attributes, "has no closing brace");
  const size_t key = std::min(attributes.find("'weight':"), attributes.find("\"weight\":"));
  if (key == attributes.npos) return {};
  const std::string_view value = attributes.substr(attributes.find(':', key) + 1);
  return trim(value.substr(0, value.find_first_of(",}")));
}

}  // namespace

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
  if (may_be_rounded(cell, *value)) throw bad_cell(cell, "may be a rounded id; write all its digits");
  return static_cast<uint64_t>(*value);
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
