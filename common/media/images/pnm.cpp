// The PNM family: bitmaps (P1, P4), gray (P2, P5) and colour (P3, P6), as text and as binary.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ladder/errors.hpp>
#include <ladder/numbers.hpp>

#include "codecs.hpp"

namespace ladder {
namespace {

bool is_space(char c) { return std::isspace(static_cast<unsigned char>(c)); }

class Scanner {
 public:
  explicit Scanner(std::string_view bytes) : bytes_(bytes) {}

  // The digits of a text bitmap need no space between them, so it reads them with `most_digits` 1.
  size_t number(const char* what, size_t least, size_t most, size_t most_digits = std::string_view::npos) {
    if (!skip_blanks()) throw error(fmt::format("truncated: the file ends where {} should be", what));
    const std::string_view rest = bytes_.substr(position_, most_digits);
    const auto word_end =
        std::find_if(rest.begin(), rest.end(), [](char c) { return is_space(c) || c == '#'; });
    const std::string_view word = rest.substr(0, word_end - rest.begin());
    const std::optional<size_t> value = parse_integer<size_t>(word);
    if (!value || *value < least || *value > most) {
      throw error(fmt::format("expected {} from {} to {}, found '{}'", what, least, most, printable(word)));
    }
    position_ += word.size();
    return *value;
  }

  // Binary data follows exactly one blank, but some writers end that line with CR LF.
  std::string_view raster(size_t length) {
    skip_comment();
    std::string_view rest = bytes_.substr(position_);
    const size_t blanks = rest.starts_with("\r\n") && rest.size() >= length + 2 ? 2 : 1;
    if (rest.size() < length + blanks) throw UsageError("truncated: the pixels end early");
    return rest.substr(blanks, length);
  }

  // More numbers mean that the header is wrong. Another image may follow, and is ignored.
  void require_end() {
    if (skip_blanks() && std::isdigit(static_cast<unsigned char>(bytes_[position_]))) {
      throw error("more samples than the header's width and height call for");
    }
  }

 private:
  static std::string printable(std::string_view word) {
    std::string shown(word.substr(0, 20));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char c) { return !std::isprint(c); }, '?');
    return shown;
  }

  UsageError error(const std::string& cause) const {
    const auto line = 1 + std::count(bytes_.begin(), bytes_.begin() + position_, '\n');
    return UsageError(fmt::format("line {}: {}", line, cause));
  }

  void skip_comment() {
    if (bytes_.substr(position_).starts_with('#'))
      position_ = std::min(bytes_.find_first_of("\r\n", position_), bytes_.size());
  }

  // Returns whether anything is left.
  bool skip_blanks() {
    for (skip_comment(); position_ < bytes_.size() && is_space(bytes_[position_]); skip_comment())
      ++position_;
    return position_ < bytes_.size();
  }

  std::string_view bytes_;
  size_t position_ = 2;  // past the magic number
};

// In a bitmap 1 is black.
uint8_t from_bit(size_t bit) { return bit ? 0 : 255; }

void read_packed_bits(Scanner& scanner, Image& image) {
  const size_t row_bytes = (image.width + 7) / 8;
  const std::string_view raster = scanner.raster(row_bytes * image.height);
  for (size_t y = 0; y < image.height; ++y) {
    for (size_t x = 0; x < image.width; ++x) {
      image.color[y * image.width + x] = from_bit(raster[y * row_bytes + x / 8] >> (7 - x % 8) & 1);
    }
  }
}

void read_binary_samples(Scanner& scanner, Image& image, unsigned maximum) {
  const bool is_deep = maximum > 255;
  const auto* next =
      reinterpret_cast<const uint8_t*>(scanner.raster(image.color.size() * (is_deep ? 2 : 1)).data());
  for (uint8_t& sample : image.color) {
    unsigned value = *next++;
    if (is_deep) value = value << 8 | *next++;
    if (value > maximum)
      throw UsageError(fmt::format("a sample is {}, past the header's maximum of {}", value, maximum));
    sample = scale_to_byte(value, maximum);
  }
}

}  // namespace

Image decode_pnm(std::string_view bytes) {
  const int type = bytes[1] - '0';
  const bool is_text = type <= 3, is_bitmap = type % 3 == 1;
  Scanner scanner(bytes);
  Image image{.channels = type % 3 == 0 ? 3u : 1u};
  image.width = scanner.number("a width", 1, most_image_pixels);
  image.height = scanner.number("a height", 1, most_image_pixels);
  const unsigned maximum = is_bitmap ? 1 : scanner.number("a maximum", 1, 65535);
  require_plausible_size(image.width, image.height,
                         type == 4 ? 8 * bytes.size() : bytes.size() / image.channels);
  image.color.resize(image.pixels() * image.channels);

  if (is_text) {
    for (uint8_t& sample : image.color) {
      sample = is_bitmap ? from_bit(scanner.number("a bit", 0, 1, 1))
                         : scale_to_byte(scanner.number("a sample", 0, maximum), maximum);
    }
    scanner.require_end();
  } else if (is_bitmap) {
    read_packed_bits(scanner, image);
  } else {
    read_binary_samples(scanner, image, maximum);
  }
  return image;
}

std::string encode_pnm(const Image& image) {
  return fmt::format("P{}\n{} {}\n255\n", image.channels == 1 ? 5 : 6, image.width, image.height)
      .append(image.color.begin(), image.color.end());
}

}  // namespace ladder
