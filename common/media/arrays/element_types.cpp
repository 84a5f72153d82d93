#include "element_types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <ladder/errors.hpp>
#include <ladder/npy_file.hpp>

namespace ladder {
namespace {

// A bfloat16 is the upper half of a float.
struct Bfloat16 {
  uint16_t bits;

  explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

// With its fields moved to a float's places, a float16 is too small by 2^112, the difference of their biases.
struct Float16 {
  uint16_t bits;

  explicit operator float() const {
    const uint32_t magnitude = bits & 0x7fff;
    const float size = magnitude >= 0x7c00 ? NAN : std::bit_cast<float>(magnitude << 13) * 0x1p112f;
    return bits & 0x8000 ? -size : size;
  }
};

template <class T>
constexpr ElementType type_of(std::string_view name) {
  return {name, sizeof(T), [](const char* bytes, std::span<float> values) {
            for (float& value : values) {
              T stored;
              std::memcpy(&stored, bytes, sizeof stored);
              value = static_cast<float>(stored);
              bytes += sizeof stored;
            }
          }};
}

constexpr ElementType types[] = {
    type_of<float>("float32"),     type_of<double>("float64"),  type_of<Float16>("float16"),
    type_of<Bfloat16>("bfloat16"), type_of<int8_t>("int8"),     type_of<uint8_t>("uint8"),
    type_of<int16_t>("int16"),     type_of<uint16_t>("uint16"), type_of<int32_t>("int32"),
    type_of<uint32_t>("uint32"),   type_of<int64_t>("int64"),   type_of<uint64_t>("uint64"),
    type_of<uint8_t>("bool")};

}  // namespace

void ElementType::require_whole(const Size& shape, size_t stored_bytes) const {
  auto needed = static_cast<double>(bytes);  // A double cannot wrap round.
  for (const size_t extent : shape.extents) needed *= static_cast<double>(extent);
  if (!(needed > 0)) throw UsageError(fmt::format("its shape is {}, so it is empty", tuple_of(shape)));
  if (needed > static_cast<double>(stored_bytes))
    throw UsageError(
        fmt::format("it is cut short: {} bytes are too few for {}", stored_bytes, tuple_of(shape)));
  if (needed < static_cast<double>(stored_bytes))
    throw UsageError("more data follows its array; save only one array in a file");
}

void ElementType::reverse_each(std::span<char> elements) const {
  for (size_t at = 0; at < elements.size(); at += bytes) std::ranges::reverse(elements.subspan(at, bytes));
}

const ElementType* find_element_type(std::string_view name) {
  const auto* found = std::ranges::find(types, name, &ElementType::name);
  return found == std::end(types) ? nullptr : found;
}

}  // namespace ladder
