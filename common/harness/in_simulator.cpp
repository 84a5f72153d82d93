#include <ladder/simulator/settings.hpp>
#include <ladder/simulator/tracing.hpp>

#include "backend.hpp"
#include "memory.hpp"

namespace ladder {

void prepare_backend() {
  if (is_predicted()) return;
  // Simulated cases are small. With only 4 SMs a grid-stride loop still repeats, and there are several waves.
  simulator::settings.multiprocessors = 4;
  simulator::settings.limits_time = true;
  simulator::settings.is_strict = !simulator::is_traced();  // The tracer reports a fault, and goes on.
}

void note_guard_bands(const void* allocation, size_t band_bytes) {
  simulator::note_guard_bands(allocation, band_bytes);
}

Mistake run_inspected(const std::function<void()>& run, Inspection inspection) {
  simulator::settings.runs_last_warp_first = inspection.runs_last_warp_first;
  simulator::settings.runs_newest_work_first = !inspection.runs_last_warp_first;
  return simulator::find_race(run, inspection.events_per_kernel);
}

// Under `explain` an output is not poisoned: it holds the simulator's pattern for unwritten memory.
bool is_poison(const void* element, size_t bytes, size_t index) {
  bool is_plain = true, is_unwritten = true;
  for (size_t i = 0; i < bytes; ++i) {
    const uint8_t byte = static_cast<const uint8_t*>(element)[i];
    is_plain &= byte == 0xff;
    is_unwritten &= byte == static_cast<uint8_t>(simulator::unwritten_word >> (index * bytes + i) % 4 * 8);
  }
  return is_plain || is_unwritten;
}

}  // namespace ladder
