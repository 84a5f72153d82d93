// Patterns and rules of Life and its relatives, as RLE and plaintext files hold them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ladder {

// Bit n is set if n live neighbours cause a birth, or a survival. The default is Conway's rule, B3/S23.
struct LifeRule {
  unsigned births = 1 << 3, survivals = 1 << 2 | 1 << 3;

  std::string text() const;
  bool operator==(const LifeRule&) const = default;
};

// Parses B36/S23, b36s23, S23/B36, 23/36, or a common name. Throws UsageError.
LifeRule parse_life_rule(std::string_view text);

struct LifePattern {
  struct Run {
    int x, y, length;
  };

  int width = 0, height = 0;  // of the box round its live cells, whatever the file claims
  std::vector<Run> runs;      // of live cells, from that box's corner
  LifeRule rule;
};

// The formats are told apart by content. Throws UsageError.
LifePattern load_life_pattern(const std::string& path);

}  // namespace ladder
