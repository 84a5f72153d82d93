#include "palette.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/random.hpp>
#include <span>
#include <tuple>

namespace ladder {
namespace {

constexpr size_t palette_size = 256, most_samples = size_t{1} << 17;

// Some of the samples, with the channel along which they are most spread.
struct Box {
  explicit Box(std::span<Color> own) : samples(own) {
    for (int channel = 0; channel < 3; ++channel) {
      double sum = 0, squares = 0;
      for (const Color& sample : samples) {
        sum += sample[channel];
        squares += sample[channel] * sample[channel];
      }
      const auto count = static_cast<double>(samples.size());
      mean[channel] = static_cast<uint8_t>(std::lround(sum / count));
      if (const double spread = squares - sum * sum / count; spread > error)
        std::tie(error, widest) = std::pair(spread, channel);
    }
  }

  std::span<Color> samples;
  Color mean{};
  double error = 0;
  int widest = 0;
};

std::vector<Color> samples_of(const std::vector<Image>& pictures) {
  const Random random(0);
  std::vector<Color> samples(most_samples);
  for (size_t i = 0; i < samples.size(); ++i) {
    const Image& picture = pictures[i % pictures.size()];
    const size_t pixel = random.bits(i) % picture.pixels();
    samples[i] = {picture.sample(pixel, 0), picture.sample(pixel, 1), picture.sample(pixel, 2)};
  }
  return samples;
}

}  // namespace

Palette::Palette(const std::vector<Image>& pictures) : colors_(palette_size), nearest_(size_t{1} << 18, -1) {
  std::vector<Color> samples = samples_of(pictures);
  std::vector<Box> boxes{Box(samples)};
  while (boxes.size() < palette_size) {
    Box& worst = *std::ranges::max_element(boxes, {}, &Box::error);
    const std::span<Color> all = worst.samples;
    if (all.size() < 2) break;
    const size_t half = all.size() / 2;
    std::nth_element(all.begin(), all.begin() + std::ssize(all) / 2, all.end(),
                     [channel = worst.widest](Color a, Color b) { return a[channel] < b[channel]; });
    worst = Box(all.first(half));
    boxes.emplace_back(all.subspan(half));
  }
  std::ranges::transform(boxes, colors_.begin(), &Box::mean);
}

uint8_t Palette::nearest_to(Color color) {
  int16_t& known = nearest_[color[0] / 4 << 12 | color[1] / 4 << 6 | color[2] / 4];
  const auto distance_to = [&](Color other) {
    int squares = 0;
    for (int channel = 0; channel < 3; ++channel)
      squares += (color[channel] - other[channel]) * (color[channel] - other[channel]);
    return squares;
  };
  if (known < 0) known = std::ranges::min_element(colors_, {}, distance_to) - colors_.begin();
  return known;
}

}  // namespace ladder
