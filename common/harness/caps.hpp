// LADDER_CARD_MIB and LADDER_SHARED_KIB make the card seem a smaller one. LADDER_WATCHDOG_MS sets its
// watchdog.
#pragma once

#include <cstddef>

namespace ladder {

// Throws UsageError if either is no number.
bool is_capped();

// What cudaMemGetInfo calls free, on a card no larger than the cap.
size_t free_device_bytes();

// How long a launch may take, or 0 for as long as it likes.
double watchdog_seconds();

}  // namespace ladder
