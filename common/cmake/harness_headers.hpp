// The launcher precompiles this for the simulator's lessons. A compiler ignores `#pragma once` in the file
// that it is given, so <ladder/exercise.hpp> cannot be that file itself.
#include <ladder/exercise.hpp>

#include "standard_headers.hpp"
