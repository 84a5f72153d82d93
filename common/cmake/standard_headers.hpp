// The standard headers that <ladder/exercise.hpp> brings in. Parsing them is most of a source file's compile,
// so CMake precompiles this file once.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>
