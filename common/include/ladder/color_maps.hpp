// Colours for a number from 0 to 1, chosen to stand out on a dark background.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace ladder {

using Color = std::array<uint8_t, 3>;  // red, green, blue

struct ColorMap {
  static ColorMap ember();  // violet, red, yellow: brighter all the way, so it reads in gray too
  static ColorMap wheel();  // ends as it begins, for angles
  static ColorMap tides();  // blue, dark in the middle, orange: for a signed field

  Color at(double fraction) const;

  std::vector<Color> stops;  // evenly spaced, and at least two
};

}  // namespace ladder
