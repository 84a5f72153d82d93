// LADDER_CARD_MIB and LADDER_SHARED_KIB make the card seem a smaller one.
#pragma once

#include <cstddef>

namespace ladder {

// Throws UsageError if either is no number.
bool is_capped();

// What cudaMemGetInfo calls free, on a card no larger than the cap.
size_t free_device_bytes();

}  // namespace ladder
