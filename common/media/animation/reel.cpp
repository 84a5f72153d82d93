#include <algorithm>
#include <ladder/gif.hpp>
#include <ladder/reel.hpp>

#include "palette.hpp"

namespace ladder {
namespace {

// A fixed pattern of nudges, which breaks up the bands in a gradient and does not flicker between frames.
Color dithered(const Image& frame, size_t pixel) {
  constexpr int nudges[2][2] = {{-3, 1}, {3, -1}};
  const int nudge = nudges[pixel / frame.width % 2][pixel % frame.width % 2];
  Color color{};
  for (int channel = 0; channel < 3; ++channel)
    color[channel] = std::clamp(frame.sample(pixel, channel) + nudge, 0, 255);
  return color;
}

}  // namespace

size_t Reel::shrinkage(const Image& picture) {
  return (std::max(picture.width, picture.height) - 1) / 640 + 1;
}

void Reel::add(const Image& picture) {
  const size_t factor = shrinkage(picture);
  Image frame{(picture.width - 1) / factor + 1, (picture.height - 1) / factor + 1};
  frame.color.resize(3 * frame.pixels());
  for (size_t at = 0; at < frame.color.size(); ++at) {
    const size_t left = at / 3 % frame.width * factor, top = at / 3 / frame.width * factor;
    const size_t width = std::min(factor, picture.width - left),
                 height = std::min(factor, picture.height - top);
    size_t sum = 0;
    for (size_t y = top; y < top + height; ++y) {
      for (size_t x = left; x < left + width; ++x) sum += picture.sample(y * picture.width + x, at % 3);
    }
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): each square begins within the image
    frame.color[at] = (sum + width * height / 2) / (width * height);
  }
  frames_.push_back(std::move(frame));
}

void Reel::save(const std::string& path) const {
  Palette palette(frames_);
  Animation animation{static_cast<int>(frames_.at(0).width), static_cast<int>(frames_.at(0).height),
                      palette.colors()};
  for (const Image& frame : frames_) {
    std::vector<uint8_t>& inks = animation.frames.emplace_back(frame.pixels());
    for (size_t pixel = 0; pixel < inks.size(); ++pixel)
      inks[pixel] = palette.nearest_to(dithered(frame, pixel));
  }
  save_gif(path, animation);
}

}  // namespace ladder
