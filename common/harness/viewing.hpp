// A lesson's run under `./ladder view`.
#pragma once

#include "options.hpp"

namespace ladder {

// Returns false, having done nothing, unless the program was linked with a viewer.
bool run_if_viewed(const Lesson& lesson, const Options& options);

}  // namespace ladder
