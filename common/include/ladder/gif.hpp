// Animations in memory and in GIF files.
#pragma once

#include <ladder/color_maps.hpp>
#include <string>
#include <vector>

namespace ladder {

struct Animation {
  int width = 0, height = 0;
  std::vector<Color> palette{};                // 2, 4, 8 and so on up to 256 colours
  std::vector<std::vector<uint8_t>> frames{};  // palette indices, in rows from the top
  int hundredths_per_frame = 5;
};

// Writes a GIF that loops for ever. Throws UsageError.
void save_gif(const std::string& path, const Animation& animation);

}  // namespace ladder
