// Between the bytes of image files and an Image. Errors are UsageErrors that leave out the file's name.
#pragma once

#include <ladder/image.hpp>
#include <string>
#include <string_view>

namespace ladder {

constexpr uint8_t scale_to_byte(unsigned sample, unsigned maximum) {
  return (sample * 255 + maximum / 2) / maximum;
}

// Refuses a header that claims no pixels, more than the limit, or more than `most_that_fit` in its file.
void require_plausible_size(size_t width, size_t height, size_t most_that_fit);

Image decode_pnm(std::string_view bytes);
std::string encode_pnm(const Image& image);

enum class StbFormat { png, jpeg, bmp };
Image decode_with_stb(std::string_view bytes, StbFormat format);
std::string encode_with_stb(const Image& image, StbFormat format);

// Turns a decoded JPEG the way that its EXIF orientation asks.
Image turn_upright(Image stored, std::string_view jpeg_bytes);

}  // namespace ladder
