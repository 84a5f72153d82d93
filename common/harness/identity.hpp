// Which exercise this program is. The build writes it. A learner's own lesson has an empty one, and goes by
// its program's name.
#pragma once

namespace ladder {

struct Identity {
  const char* exercise;
  const char* family;
  const char* source_hash;
};

Identity identity();

}  // namespace ladder
