// The ways in which an image's bytes lie in memory.
#include <algorithm>
#include <cstring>
#include <ladder/image.hpp>
#include <ladder/parallel.hpp>

namespace ladder {

Image from_interleaved(size_t width, size_t height, size_t channels, const uint8_t* samples) {
  Image image{width, height, channels < 3 ? 1u : 3u};
  if (channels == image.channels) {
    image.color.assign(samples, samples + image.pixels() * channels);
    return image;
  }
  image.color.resize(image.pixels() * image.channels);
  image.alpha.resize(image.pixels());
  for (size_t pixel = 0; pixel < image.pixels(); ++pixel, samples += channels) {
    std::copy_n(samples, image.channels, &image.color[pixel * image.channels]);
    image.alpha[pixel] = samples[image.channels];
  }
  return image;
}

Image image_of_words(const std::vector<unsigned>& words, size_t width) {
  Image image{width, words.size() / width, 3, std::vector<uint8_t>(3 * words.size())};
  for (size_t at = 0; at < image.color.size(); ++at) image.color[at] = words[at / 3] >> 8 * (at % 3);
  return image;
}

Image first_channel_of(Image image) {
  for (size_t pixel = 0; pixel < image.pixels(); ++pixel) image.color[pixel] = image.sample(pixel, 0);
  image.color.resize(image.pixels());
  image.channels = 1;
  return image;
}

std::vector<uint8_t> interleaved(const Image& image) {
  if (image.alpha.empty()) return image.color;
  std::vector<uint8_t> samples((image.channels + 1) * image.pixels());
  for (size_t pixel = 0; pixel < image.pixels(); ++pixel) {
    uint8_t* own = &samples[(image.channels + 1) * pixel];
    *std::copy_n(&image.color[image.channels * pixel], image.channels, own) = image.alpha[pixel];
  }
  return samples;
}

std::vector<uint8_t> rgb_rows_of(const Image& image, size_t pitch) {
  std::vector<uint8_t> rows(pitch * image.height);
  const auto fill_rows = [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end; ++y) {
      for (size_t byte = 0; byte < 3 * image.width; ++byte)
        rows[y * pitch + byte] = image.sample(y * image.width + byte / 3, byte % 3);
    }
  };
  in_parallel(image.height, fill_rows, pitch);
  return rows;
}

Image from_rgb_rows(std::vector<uint8_t> rows, size_t width, size_t pitch) {
  const size_t height = rows.size() / pitch;
  for (size_t y = 0; y < height; ++y) std::memmove(&rows[3 * width * y], &rows[pitch * y], 3 * width);
  rows.resize(3 * width * height);
  return {width, height, 3, std::move(rows)};
}

}  // namespace ladder
