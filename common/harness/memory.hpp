// How much memory there is, asked before any is taken.
#pragma once

#include <ladder/buffers.hpp>
#include <string>

namespace ladder {

struct FreeMemory {
  double device_bytes, host_bytes;

  // In the simulator both come out of the host's memory.
  bool holds(Footprint footprint) const;
};

FreeMemory free_memory();

// require_memory for one array, which may use what was kept back on the card when its case was let in.
void require_room_for_array(Footprint footprint);

}  // namespace ladder
