#pragma once

#include <ladder/exercise.hpp>

namespace ladder {

// Fills in what the lesson's description leaves out. Throws UsageError if it has no standard case.
Lesson with_defaults(Lesson lesson);

}  // namespace ladder
