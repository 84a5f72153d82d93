#pragma once

#include <ladder/problem.hpp>

namespace ladder {

// A ceiling for work whose data starts and ends on the host: `bytes` to the device and back, from pinned
// memory.
Baseline pcie_copy(size_t bytes);

// The same two copies at the same time, each in its own stream.
Baseline duplex_copy(size_t bytes);

}  // namespace ladder
