#include <algorithm>
#include <ladder/arrays.hpp>

#include "backend.hpp"
#include "memory.hpp"

namespace ladder {

void prepare_backend() {}
void note_guard_bands(const void*, size_t) {}

Mistake run_inspected(const std::function<void()>& run, Inspection) {
  run();
  return std::nullopt;
}

bool run_if_traced(const Lesson&, const Options&) { return false; }
bool run_if_predicted(const Lesson&, const Options&) { return false; }

bool is_predicted() { return false; }

bool is_poison(const void* element, size_t bytes, size_t) {
  const auto* first = static_cast<const uint8_t*>(element);
  return std::all_of(first, first + bytes, [](uint8_t byte) { return byte == 0xff; });
}

}  // namespace ladder
