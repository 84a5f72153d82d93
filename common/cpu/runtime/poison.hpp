// What fresh memory holds.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ladder::cpu {

// In every byte: NaN as a float, -1 as an int.
constexpr int poison_byte = 0xff;

// Takes its place under the tracer, which knows unwritten memory by it. Programs do store -1, and not this.
constexpr uint32_t telltale_word = 0xfff5c3e1;

// `start` is on a word's boundary.
void poison(void* start, size_t bytes);

}  // namespace ladder::cpu
