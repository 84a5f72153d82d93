// An exported lesson has no {fmt}.
#pragma once

#include <sstream>
#include <string>
#include <string_view>

namespace ladder {

namespace fmt {

// Puts the values in place of the pattern's braces, and ignores whatever is between those.
template <class... Values>
std::string format(std::string_view pattern, const Values&... values) {
  std::ostringstream text;
  text.precision(9);
  const auto put = [&](const auto& value) {
    text << pattern.substr(0, pattern.find('{')) << value;
    pattern.remove_prefix(pattern.find('}') + 1);
  };
  (put(values), ...);
  return text.str().append(pattern);
}

}  // namespace fmt

}  // namespace ladder
