// What a traced program can tell the report about itself.
#include <ladder/simulator/tracing.hpp>

#include "machine/memory.hpp"
#include "report.hpp"

namespace ladder::simulator {

void begin_section(const Labels& labels, bool is_counted) {
  analysis::report().begin_section(is_counted);
  label_section(labels);
}

void label_section(const Labels& labels) { analysis::report().label_section(labels); }

void name_allocation(const void* start, const std::string& name) {
  if (Allocation* allocation = memory::find(address_of(start))) allocation->name = name;
}

void note_guard_bands(const void* start, size_t band_bytes) {
  if (Allocation* allocation = memory::find(address_of(start))) allocation->guard_band_bytes = band_bytes;
}

void mark_as_unwritten(void* start) {
  if (const Allocation* allocation = memory::find(address_of(start)))
    fill_as_unwritten(allocation->data, allocation->bytes);
}

}  // namespace ladder::simulator
