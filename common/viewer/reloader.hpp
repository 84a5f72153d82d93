// Takes a lesson's rungs anew in an open window. common/launcher/reloading.py builds them at each save.
#pragma once

#include <ladder/exercise.hpp>
#include <optional>

namespace ladder {

class Reloader {
 public:
  // The rungs of a module that has been built since the last call.
  std::optional<std::vector<Rung>> poll();

  // A module's main() brings its lesson to where a viewer would open. Returns whether this is such a call.
  static bool takes(const Lesson& lesson);

  std::string notice;  // the compiler's messages, or whatever else the user should see

 private:
  std::string news_;
};

}  // namespace ladder
