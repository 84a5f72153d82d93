// Picks the codec for an image file.
#include <fmt/format.h>

#include <algorithm>
#include <ladder/errors.hpp>
#include <ladder/files.hpp>

#include "codecs.hpp"

namespace ladder {
namespace {

constexpr size_t most_file_bytes = size_t{2047} << 20;

Image decode(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return decode_with_stb(bytes, StbFormat::png);
  if (bytes.starts_with("\xff\xd8")) return turn_upright(decode_with_stb(bytes, StbFormat::jpeg), bytes);
  if (bytes.starts_with("BM")) return decode_with_stb(bytes, StbFormat::bmp);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);  // an editor's mark on a text PNM
  if (bytes.size() > 1 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6') return decode_pnm(bytes);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw UsageError("UTF-16 text, not an image; save a text PNM file as ASCII");
  }
  throw UsageError("not a PNG, JPEG, BMP or PNM image");
}

std::string encode(const Image& image, const std::string& extension) {
  const bool is_jpeg = extension == ".jpg" || extension == ".jpeg";
  const bool is_pnm = extension == ".pgm" || extension == ".ppm" || extension == ".pnm";
  if (!is_jpeg && !is_pnm && extension != ".bmp") return encode_with_stb(image, StbFormat::png);
  if (std::any_of(image.alpha.begin(), image.alpha.end(), [](uint8_t alpha) { return alpha != 255; })) {
    throw UsageError("this format would lose the image's transparency; write a .png");
  }
  return is_pnm ? encode_pnm(image) : encode_with_stb(image, is_jpeg ? StbFormat::jpeg : StbFormat::bmp);
}

}  // namespace

void require_plausible_size(size_t width, size_t height, size_t most_that_fit) {
  if (width == 0 || height == 0) throw UsageError("the image has no pixels");
  if (width > most_image_pixels / height) {
    throw UsageError(fmt::format("{} x {} pixels is past the limit of 2^28", width, height));
  }
  if (width * height > most_that_fit) {
    throw UsageError(
        fmt::format("truncated: too short for the {} x {} pixels that its header claims", width, height));
  }
}

bool is_named_gif(const std::string& path) { return extension_of(path) == ".gif"; }

void require_picture_name(const std::string& path, bool may_be_gif) {
  if (path.empty()) return;
  if (may_be_gif && is_named_gif(path)) return require_suitable(path, FileKind::animation);
  try {
    require_suitable(path, FileKind::picture);
  } catch (const UsageError& error) {
    throw UsageError(error.what() + std::string(may_be_gif ? ". For an animation, name it .gif" : ""));
  }
}

Image load_image(const std::string& path) {
  const std::string bytes = read_file(path, most_file_bytes);
  Image image = naming_file(path, [&] { return decode(bytes); });
  note_input({path, FileKind::picture,
              fmt::format("a {} image of {} x {} pixels{}", image.channels == 1 ? "gray" : "colour",
                          image.width, image.height, image.alpha.empty() ? "" : ", with alpha")});
  return image;
}

void save_image(const std::string& path, const Image& image) {
  write_file(path,
             naming_file(path,
                         [&] {
                           require_plausible_size(image.width, image.height, most_image_pixels);
                           return encode(image, extension_of(path));
                         }),
             FileKind::picture);
}

}  // namespace ladder
