// How much memory there is, asked before any is taken.
#pragma once

#include <ladder/case.hpp>
#include <string>

namespace ladder {

struct FreeMemory {
  double device_bytes, host_bytes;

  // In the simulator both come out of the host's memory.
  bool holds(Footprint footprint) const;
};

FreeMemory free_memory();

// Throws a UsageError that begins with `what`.
void require_memory(const std::string& what, Footprint footprint);

// The same for one array, which may use what was kept back on the card when its case was let in.
void require_room_for_array(Footprint footprint);

}  // namespace ladder
