// Picks the codec for a picture file.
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
    throw UsageError("UTF-16 text, not a picture; save a text PNM file as ASCII");
  }
  throw UsageError("not a PNG, JPEG, BMP or PNM picture");
}

std::string encode(const Image& image, const std::string& extension) {
  const bool is_jpeg = extension == ".jpg" || extension == ".jpeg";
  const bool is_pnm = extension == ".pgm" || extension == ".ppm" || extension == ".pnm";
  if (!is_jpeg && !is_pnm && extension != ".bmp") return encode_with_stb(image, StbFormat::png);
  if (std::any_of(image.alpha.begin(), image.alpha.end(), [](uint8_t alpha) { return alpha != 255; })) {
    throw UsageError("this format would lose the picture's transparency; write a .png");
  }
  return is_pnm ? encode_pnm(image) : encode_with_stb(image, is_jpeg ? StbFormat::jpeg : StbFormat::bmp);
}

}  // namespace

void require_plausible_size(size_t width, size_t height, size_t most_that_fit) {
  if (width == 0 || height == 0) throw UsageError("the picture has no pixels");
  if (width > most_image_pixels / height) {
    throw UsageError(fmt::format("{} x {} pixels is past the limit of 2^28", width, height));
  }
  if (width * height > most_that_fit) {
    throw UsageError(
        fmt::format("truncated: too short for the {} x {} pixels that its header claims", width, height));
  }
}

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
              fmt::format("a {} picture of {} x {} pixels{}", image.channels == 1 ? "gray" : "colour",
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
