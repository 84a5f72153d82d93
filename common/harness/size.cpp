#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <ladder/errors.hpp>
#include <ladder/numbers.hpp>
#include <ladder/size.hpp>
#include <optional>

namespace ladder {
namespace {

// 2^52 elements exceed any memory, yet their count of bytes cannot overflow.
constexpr int most_count_power = 52;

// Numbers are parsed into doubles, which are exact below that limit and do not wrap round above it.
std::optional<double> parse_digits(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return static_cast<double>(parse_integer<uint64_t>(text).value_or(UINT64_MAX));
}

std::optional<double> parse_extent(std::string_view text) {
  if (!text.starts_with("2^")) return parse_digits(text);
  const size_t sign = std::min(text.find_first_of("+-"), text.size());
  const auto power = parse_digits(text.substr(2, sign - 2));
  const auto offset = sign < text.size() ? parse_digits(text.substr(sign + 1)) : 0;
  if (!power || !offset) return std::nullopt;
  return std::exp2(*power) + (text.substr(sign).starts_with('-') ? -*offset : *offset);
}

}  // namespace

size_t Size::count() const {
  size_t product = 1;
  for (const size_t extent : extents) product *= extent;
  return product;
}

size_t Size::extent(size_t axis) const {
  if (axis < extents.size()) return extents[axis];
  throw UsageError("the size " + text() +
                   " has too few extents; for a matrix, write .standard = {{{4096, 1024}}}");
}

Size Size::halved() const {
  Size half = *this;
  for (size_t& extent : half.extents) extent = (extent + 1) / 2;
  return half;
}

std::string Size::text() const {
  if (extents.size() == 1 && extents[0] >= two_to_the(10) && std::has_single_bit(extents[0])) {
    return fmt::format("2^{}", std::countr_zero(extents[0]));
  }
  std::string joined;
  for (const size_t extent : extents) joined += (joined.empty() ? "" : "x") + std::to_string(extent);
  return joined;
}

SizeForm size_form(size_t dimensions) {
  constexpr SizeForm forms[] = {
      {"N", "expected a count, such as 1000, 2^20 or 2^20+1"},
      {"ROWSxCOLUMNS", "expected rows x columns, such as 1080x1920, or one number for a square"},
      {"MxNxK", "expected MxNxK, such as 35x79x19, or one number for all three"},
      {"AxBx...", "expected all its extents with an x between them, or one number for them all"}};
  return forms[std::min(dimensions, std::size(forms)) - 1];
}

Size parse_size(std::string_view text, size_t dimensions, std::string_view expected) {
  const auto refusal = [&](std::string_view why) {
    return UsageError(fmt::format("--size {}: {}", text, why));
  };
  if (expected.empty()) expected = size_form(dimensions).expected;
  std::vector<double> extents;
  for (size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.find_first_of("xX", begin), text.size());
    const auto extent = parse_extent(text.substr(begin, end - begin));
    if (!extent) throw refusal(expected);
    if (*extent < 1) throw refusal("a size is at least 1");
    extents.push_back(*extent);
  }
  if (extents.size() == 1) extents.resize(dimensions, extents[0]);
  if (extents.size() != dimensions) throw refusal(expected);

  Size size;
  double count = 1;
  for (const double extent : extents) {
    count *= extent;
    if (count > std::exp2(most_count_power)) throw refusal("no machine has that much memory");
    size.extents.push_back(static_cast<size_t>(extent));
  }
  return size;
}

}  // namespace ladder
