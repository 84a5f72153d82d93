#include <algorithm>
#include <cmath>
#include <ladder/color_maps.hpp>

namespace ladder {

ColorMap ColorMap::ember() {
  return {{{84, 60, 190}, {176, 64, 170}, {240, 100, 90}, {255, 172, 60}, {255, 240, 170}}};
}

ColorMap ColorMap::wheel() {
  return {{{255, 150, 50}, {250, 240, 170}, {80, 200, 240}, {160, 110, 240}, {255, 150, 50}}};
}

ColorMap ColorMap::tides() {
  return {{{190, 235, 255}, {50, 140, 225}, {13, 16, 26}, {225, 115, 35}, {255, 235, 170}}};
}

Color ColorMap::at(double fraction) const {
  const double place = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const size_t below = std::min(static_cast<size_t>(place), stops.size() - 2);
  Color color;
  for (size_t channel = 0; channel < color.size(); ++channel) {
    color[channel] = std::lround(
        std::lerp(stops[below][channel], stops[below + 1][channel], place - static_cast<double>(below)));
  }
  return color;
}

}  // namespace ladder
