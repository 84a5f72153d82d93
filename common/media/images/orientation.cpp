// Cameras store rows as the sensor gave them, and note in EXIF how the image should be turned.
#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>

#include "codecs.hpp"

namespace ladder {
namespace {

// Walks the segments before the first scan. libexif's own search gives up at an XMP segment that comes first.
std::string_view find_exif_segment(std::string_view jpeg) {
  constexpr uint8_t start_of_scan = 0xda, app1 = 0xe1;
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(jpeg[i]); };
  for (size_t at = 2; at + 4 <= jpeg.size() && byte(at) == 0xff && byte(at + 1) != start_of_scan;) {
    const size_t length = size_t{byte(at + 2)} << 8 | byte(at + 3);
    const std::string_view payload = jpeg.substr(at + 4, length - 2);
    if (byte(at + 1) == app1 && payload.starts_with("Exif")) return payload;
    at += 2 + length;
  }
  return {};
}

int orientation_of(std::string_view jpeg) {
  const std::string_view segment = find_exif_segment(jpeg);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(segment.data()), segment.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
}

}  // namespace

Image turn_upright(Image stored, std::string_view jpeg_bytes) {
  const int orientation = orientation_of(jpeg_bytes);
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool columns_reversed = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool rows_reversed = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  Image upright = stored;
  if (transposed) std::swap(upright.width, upright.height);
  for (size_t y = 0; y < upright.height; ++y) {
    for (size_t x = 0; x < upright.width; ++x) {
      size_t column = transposed ? y : x, row = transposed ? x : y;
      if (columns_reversed) column = stored.width - 1 - column;
      if (rows_reversed) row = stored.height - 1 - row;
      std::copy_n(&stored.color[(row * stored.width + column) * stored.channels], stored.channels,
                  &upright.color[(y * upright.width + x) * stored.channels]);
    }
  }
  return upright;
}

}  // namespace ladder
