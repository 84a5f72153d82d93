#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace ladder {

// Parses the whole of `text` as a decimal integer, or returns nullopt.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace ladder
