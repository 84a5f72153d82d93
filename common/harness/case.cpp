#include <fmt/format.h>

#include <cmath>
#include <ladder/case.hpp>
#include <ladder/errors.hpp>

#include <ladder/text/numerals.hpp>

namespace ladder {

double Case::real(const std::string& option, double least, double most) const {
  const std::optional<double> value = parse_real(text(option));
  if (value && *value >= least && *value <= most) return *value;
  const std::string upper = std::isinf(most) ? "up" : fmt::format("to {:.10g}", most);
  throw UsageError(
      fmt::format("{} {}: expected a number from {:.10g} {}", option, text(option), least, upper));
}

}  // namespace ladder
