// What the image exercises share.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/image.hpp>

namespace ladder {

constexpr const char* picture_help = "A PNG, JPEG, BMP or PNM image";

// The user's file, or a generated image of the case's size.
inline Image picture_of(const Case& chosen) {
  return chosen.is_generated() ? generate_picture(chosen.size.columns(), chosen.size.rows(), chosen.seed)
                               : load_image(chosen.input_file);
}

inline Facts facts_of(const Image& picture) {
  return {{"width", static_cast<long long>(picture.width)},
          {"height", static_cast<long long>(picture.height)},
          {"channels", static_cast<long long>(picture.channels + !picture.alpha.empty())}};
}

// The mean of red, of green and of blue.
inline Facts mean_color(const Image& picture) {
  size_t sums[3] = {};
  for (size_t pixel = 0; pixel < picture.pixels(); ++pixel) {
    for (int channel = 0; channel < 3; ++channel) sums[channel] += picture.sample(pixel, channel);
  }
  const auto mean = [&](size_t sum) {
    return static_cast<double>(sum) / static_cast<double>(picture.pixels());
  };
  return {{"mean_red", mean(sums[0])}, {"mean_green", mean(sums[1])}, {"mean_blue", mean(sums[2])}};
}

}  // namespace ladder
