// Images in memory and in files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ladder {

constexpr size_t most_image_pixels = size_t{1} << 28;

// An upright image, in rows from the top. Alpha is a separate plane, so that kernels see only colour.
struct Image {
  size_t width = 0, height = 0;
  size_t channels = 3;           // of colour: 1 or 3
  std::vector<uint8_t> color{};  // interleaved
  std::vector<uint8_t> alpha{};  // empty if the image has none

  size_t pixels() const { return width * height; }

  // Gray counts as equal red, green and blue.
  uint8_t sample(size_t pixel, size_t channel) const {
    return color[channels == 1 ? pixel : 3 * pixel + channel];
  }
};

// Each word is a pixel, with red in its lowest byte.
Image image_of_words(const std::vector<unsigned>& words, size_t width);

Image first_channel_of(Image image);

// Returns three bytes a pixel, with each row zero-padded to `pitch` bytes. from_rgb_rows is the inverse.
std::vector<uint8_t> rgb_rows_of(const Image& image, size_t pitch);
Image from_rgb_rows(std::vector<uint8_t> rows, size_t width, size_t pitch);

// Returns 1 to 4 bytes a pixel, with any alpha last. from_interleaved is the inverse.
std::vector<uint8_t> interleaved(const Image& image);
Image from_interleaved(size_t width, size_t height, size_t channels, const uint8_t* samples);

bool is_named_gif(const std::string& path);

// Checks the file name before a long run, so that saving does not refuse it afterwards. Throws UsageError.
void require_picture_name(const std::string& path, bool may_be_gif);

// Loads PNG, JPEG, BMP or PNM, detecting the format from the content. Throws UsageError.
Image load_image(const std::string& path);

// Saves as PNG, JPEG, BMP or PNM according to the extension, or as PNG if there is none. Throws UsageError.
void save_image(const std::string& path, const Image& image);

// Coloured rings over a gradient, with seeded grain.
Image generate_picture(size_t width, size_t height, uint64_t seed);

}  // namespace ladder
