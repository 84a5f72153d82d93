// Generates the input of the image exercises when they are given no file.
#include <algorithm>
#include <cmath>
#include <ladder/image.hpp>
#include <ladder/parallel.hpp>
#include <ladder/random.hpp>

namespace ladder {
namespace {

// Rises from 0 to 1 and falls back once for each whole number.
float triangle_wave(float t) { return 2 * std::abs(t - static_cast<float>(static_cast<int>(t)) - 0.5f); }

}  // namespace

Image generate_picture(size_t width, size_t height, uint64_t seed) {
  constexpr float rings = 5, grain = 31;
  Image image{width, height};
  image.color.resize(3 * image.pixels());
  const Random random(seed);
  const auto side = static_cast<float>(std::max(width, height));
  in_parallel(image.pixels(), [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel) {
      const size_t row = pixel / width, column = pixel % width;
      const float x = (static_cast<float>(column) - 0.5f * static_cast<float>(width)) / side;
      const float y = (static_cast<float>(row) - 0.5f * static_cast<float>(height)) / side;
      const float phase = rings * std::sqrt(x * x + y * y), light = 0.75f - 0.5f * y;
      const uint64_t noise = random.bits(pixel);
      for (int channel = 0; channel < 3; ++channel) {
        const float shade = (255 - grain) * light * triangle_wave(phase + static_cast<float>(channel) / 3);
        image.color[3 * pixel + channel] = static_cast<uint8_t>(shade) + (noise >> 8 * channel & 31);
      }
    }
  });
  return image;
}

}  // namespace ladder
