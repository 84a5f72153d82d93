// The number in one cell. A cell that holds none, or might mean two, throws BadLine.
#pragma once

#include <cstdint>
#include <string_view>

namespace ladder {

uint64_t parse_id(std::string_view cell);

// 1 for an empty cell. `has_decimal_commas` settles which of 1,234 and 1.234 is a fraction.
float parse_weight(std::string_view cell, bool has_decimal_commas);

}  // namespace ladder
