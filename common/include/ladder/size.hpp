// The size of a case: N, RxC or MxNxK.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

constexpr size_t two_to_the(int power) { return size_t{1} << power; }

struct Size {
  Size() = default;
  Size(std::initializer_list<size_t> extents) : extents(extents) {}

  size_t count() const;              // the product of the extents
  size_t extent(size_t axis) const;  // Throws UsageError if the size has too few.
  size_t rows() const { return extent(0); }
  size_t columns() const { return extent(1); }
  Size halved() const;
  std::string text() const;
  bool operator==(const Size&) const = default;

  std::vector<size_t> extents;
};

// How --help, and an error, describe a size of that many extents.
struct SizeForm {
  const char *usage, *expected;
};
SizeForm size_form(size_t dimensions);

// An extent is 1000, 2^20 or 2^20+1, and one extent alone stands for all of them. Throws UsageError.
// `expected`, if given, replaces the error's usual description of the extents.
Size parse_size(std::string_view text, size_t dimensions, std::string_view expected = {});

}  // namespace ladder
