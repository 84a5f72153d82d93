// The kinds of number that a file of arrays may hold, and how each becomes a float.
#pragma once

#include <ladder/size.hpp>
#include <span>
#include <string_view>

namespace ladder {

struct ElementType {
  std::string_view name;  // as NumPy and PyTorch have it
  size_t bytes;
  void (*convert)(const char* little_endian, std::span<float> values);

  // Throws UsageError unless so many bytes are just the elements of an array that is not empty.
  void require_whole(const Size& shape, size_t stored_bytes) const;
  // Turns big-endian elements into little-endian ones.
  void reverse_each(std::span<char> elements) const;
};

// Returns null for a type that is not known.
const ElementType* find_element_type(std::string_view name);

}  // namespace ladder
