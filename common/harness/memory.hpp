// Finds how much memory is free, before any is allocated.
#pragma once

#include <ladder/buffers.hpp>
#include <string>

namespace ladder {

struct FreeMemory {
  double device_bytes, host_bytes;

  // In the simulator, device bytes and host bytes both come out of the host's memory.
  bool holds(Footprint footprint) const;
};

FreeMemory free_memory();

// Like require_memory, for one array. The array may also use the GPU memory reserved for the harness.
void require_room_for_array(Footprint footprint);

// Tells the simulator, if there is one, how much at each end of an allocation is not part of its array.
void note_guard_bands(const void* allocation, size_t band_bytes);

}  // namespace ladder
