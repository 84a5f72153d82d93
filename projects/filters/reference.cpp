#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/arrays.hpp>

using ladder::Image;

namespace {

size_t moved(size_t place, int by, size_t length) {
  return std::clamp(static_cast<ptrdiff_t>(place) + by, ptrdiff_t{0}, static_cast<ptrdiff_t>(length) - 1);
}

template <class SampleAt>
std::vector<float> each_sample(const Image& picture, size_t channels, const SampleAt& sample_at) {
  std::vector<float> samples(channels * picture.pixels());
  const auto fill_rows = [&](size_t top, size_t bottom) {
    size_t at = top * picture.width * channels;
    for (size_t y = top; y < bottom; ++y) {
      for (size_t x = 0; x < picture.width; ++x) {
        for (size_t channel = 0; channel < channels; ++channel) samples[at++] = sample_at(x, y, channel);
      }
    }
  };
  ladder::in_parallel(picture.height, fill_rows, taps * picture.width);
  return samples;
}

// The sum of a 3 x 3 neighbourhood's values times the mask's.
template <class ValueAt>
double masked(const Image& picture, size_t x, size_t y, const int (&mask)[9], const ValueAt& value_at) {
  double sum = 0;
  for (int i = 0; i < 9; ++i)
    sum += mask[i] *
           value_at(moved(y, i / 3 - 1, picture.height) * picture.width + moved(x, i % 3 - 1, picture.width));
  return sum;
}

}  // namespace

Weights gaussian_weights(double sigma) {
  const auto bell = [=](int tap) { return std::exp(-(tap - radius) * (tap - radius) / (2 * sigma * sigma)); };
  double total = 0;
  for (int tap = 0; tap < taps; ++tap) total += bell(tap);
  Weights weights{};
  for (int tap = 0; tap < taps; ++tap) weights.of[tap] = static_cast<float>(bell(tap) / total);
  return weights;
}

std::vector<float> blurred(const Image& picture, const Weights& weights) {
  const size_t width = picture.width;
  const std::vector<float> across = each_sample(picture, 3, [&](size_t x, size_t y, size_t channel) {
    double sum = 0;
    for (int tap = 0; tap < taps; ++tap)
      sum += double{weights.of[tap]} * picture.sample(y * width + moved(x, tap - radius, width), channel);
    return sum;
  });
  return each_sample(picture, 3, [&](size_t x, size_t y, size_t channel) {
    double sum = 0;
    for (int tap = 0; tap < taps; ++tap)
      sum += double{weights.of[tap]} *
             across[3 * (moved(y, tap - radius, picture.height) * width + x) + channel];
    return sum;
  });
}

std::vector<float> edges_of(const Image& picture) {
  const std::vector<float> gray = each_sample(picture, 1, [&](size_t x, size_t y, size_t) {
    const auto sample = [&](size_t channel) { return picture.sample(y * picture.width + x, channel); };
    return std::round((red_share * sample(0) + green_share * sample(1) + blue_share * sample(2)) / 256.0);
  });
  const auto gray_at = [&](size_t pixel) { return gray[pixel]; };
  return each_sample(picture, 1, [&](size_t x, size_t y, size_t) {
    const double across = masked(picture, x, y, {-1, 0, 1, -2, 0, 2, -1, 0, 1}, gray_at);
    const double down = masked(picture, x, y, {-1, -2, -1, 0, 0, 0, 1, 2, 1}, gray_at);
    return std::min(255.0, std::abs(across) + std::abs(down));
  });
}

std::vector<float> sharpened(const Image& picture) {
  return each_sample(picture, 3, [&](size_t x, size_t y, size_t channel) {
    const auto sample_at = [&](size_t pixel) { return picture.sample(pixel, channel); };
    const double eighths = masked(picture, x, y, {-1, -1, -1, -1, 16, -1, -1, -1, -1}, sample_at);
    return std::clamp(std::round(eighths / 8), 0.0, 255.0);
  });
}

std::vector<float> mixed(const Image& first, const Image& second, unsigned mix) {
  return each_sample(first, 3, [&](size_t x, size_t y, size_t channel) {
    const size_t pixel = y * first.width + x;
    return std::round(std::lerp(first.sample(pixel, channel), second.sample(pixel, channel), mix / 255.0));
  });
}
