// 256 colours to stand for all of some images', by median cut.
#pragma once

#include <ladder/color_maps.hpp>
#include <ladder/image.hpp>

namespace ladder {

class Palette {
 public:
  explicit Palette(const std::vector<Image>& pictures);

  const std::vector<Color>& colors() const { return colors_; }
  uint8_t nearest_to(Color color);

 private:
  std::vector<Color> colors_;
  std::vector<int16_t> nearest_;  // for each colour of six bits a channel, once it has been asked for
};

}  // namespace ladder
