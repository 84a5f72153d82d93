#include <fmt/format.h>

#include <ladder/arrays.hpp>

namespace ladder {

std::string describe_difference(const std::string& name, size_t index, double expected, double got) {
  return fmt::format("{}[{}]: expected {:.9g}, got {:.9g}", name, index, expected, got);
}

std::string describe_difference(const std::string& name, size_t index, long long expected, long long got) {
  return fmt::format("{}[{}]: expected {}, got {}", name, index, expected, got);
}

}  // namespace ladder
