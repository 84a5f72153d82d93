// An identity says which exercise this program is, and the build generates it. A learner's own lesson has an
// empty identity, and uses its program's name.
#pragma once

namespace ladder {

struct Identity {
  const char* exercise;
  const char* family;
  const char* source_hash;
};

Identity identity();

}  // namespace ladder
