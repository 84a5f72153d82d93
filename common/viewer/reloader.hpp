// Reloads a lesson's rungs in an open window. common/launcher/reloading.py rebuilds them at each save.
#pragma once

#include <ladder/exercise.hpp>
#include <optional>

namespace ladder {

class Reloader {
 public:
  // The rungs of a module that has been built since the last call.
  std::optional<std::vector<Rung>> poll();

  // A reloaded module's main() tries to open a viewer too. Returns true for that call, and keeps its rungs.
  static bool takes(const Lesson& lesson);

  std::string notice;  // the compiler's messages, or whatever else the user should see

 private:
  std::string news_;
};

}  // namespace ladder
