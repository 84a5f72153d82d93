// LADDER_CARD_MIB and LADDER_SHARED_KIB make the GPU seem smaller. LADDER_WATCHDOG_MS sets its watchdog.
#pragma once

#include <cstddef>

namespace ladder {

// Returns whether either memory cap is set. Throws UsageError if one is not a number.
bool is_capped();

// Returns the free memory that cudaMemGetInfo would report on a GPU no larger than the cap.
size_t free_device_bytes();

// Returns how long a launch may take, or 0 if there is no limit.
double watchdog_seconds();

}  // namespace ladder
