// The standard headers that <ladder/exercise.hpp> brings in. Parsing them is most of a source file's compile,
// so this file is precompiled: by CMake for the host's code, and by the launcher for the simulator's.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>
