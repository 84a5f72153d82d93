#include <cmath>
#include <ladder/errors.hpp>
#include <ladder/image.hpp>
#include <nlohmann/json.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;
using namespace std::string_literals;
using Bytes = std::vector<uint8_t>;

namespace {

Image load_bytes(const std::string& bytes) { return load_image(Scratch().write("picture", bytes)); }

std::string image_refusal(const std::string& bytes) {
  return message_of<UsageError>([&] { load_bytes(bytes); });
}

std::string encoded(const Image& image, const std::string& name) {
  const Scratch scratch;
  save_image(scratch.path(name), image);
  return content_of(scratch.path(name));
}

std::string with_orientation(const std::string& jpeg, char orientation) {
  const std::string xmp = "\xff\xe1\0\x06xmp\0"s;
  const std::string exif = "\xff\xe1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                           orientation + "\0\0\0\0\0\0"s;
  return jpeg.substr(0, 2) + xmp + exif + jpeg.substr(2);
}

double mean_of(const Image& image, size_t channel, size_t rows, size_t columns) {
  double sum = 0;
  for (size_t i = 0; i < rows * columns; ++i)
    sum += image.sample(i / columns * image.width + i % columns, channel);
  return sum / static_cast<double>(rows * columns);
}

}  // namespace

TEST_CASE("every kind of PNM") {
  const Bytes bits{0, 255, 255, 255, 0, 0}, levels{0, 128, 255};
  CHECK(load_bytes("P1\n3 2\n100\n0 1 1").color == bits);
  CHECK(load_bytes("P4 3 2\n\x80\x60").color == bits);
  CHECK(load_bytes("P2 # caf\xe9\r\n3 1\r\n2\r\n0 1 # half\r\n2\r\n").color == levels);
  CHECK(load_bytes("\xef\xbb\xbfP3 1 1 1000 0 502 1000").color == levels);
  CHECK(load_bytes("P5 3 1 255\n\0\x80\xff"s).color == levels);
  CHECK(load_bytes("P5 3 1 255\r\n\0\x80\xff"s).color == levels);
  CHECK(load_bytes("P6 1 1 65535\n\0\x7f\x80\x80\xff\xff"s).color == levels);
  CHECK(load_bytes("P5 2 1 255\n\n ").color == Bytes{'\n', ' '});
}

TEST_CASE("a bad picture is refused with its cause") {
  CHECK_CONTAINS(image_refusal("hello"), "picture: not a PNG, JPEG, BMP or PNM image");
  CHECK_CONTAINS(image_refusal("P2\n2 1\n255\n1 two"),
                 "line 4: expected a sample from 0 to 255, found 'two'");
  CHECK_CONTAINS(image_refusal("P2 2 1 9 1 10"), "found '10'");
  CHECK_CONTAINS(image_refusal("P2 2 1 9 1 2 3"), "more samples");
  CHECK_CONTAINS(image_refusal("P2 0 1 9"), "expected a width");
  CHECK_CONTAINS(image_refusal("P5 1 1 9\nz"), "past the header's maximum");
  CHECK_CONTAINS(image_refusal("P6 16000 16000 255\nabc"), "truncated");
  CHECK_CONTAINS(image_refusal("P6 100000 100000 255\nabc"), "past the limit");
}

TEST_CASE("a header's size is not trusted") {
  std::string bmp = encoded(generate_picture(4, 4, 1), "a.bmp");
  bmp.replace(18, 8, "\0\x3e\0\0\0\x3e\0\0"s);
  CHECK_CONTAINS(image_refusal(bmp), "too short for the 15872 x 15872 pixels");
}

TEST_CASE("a file cut short anywhere is refused") {
  for (const char* name : {"a.png", "a.jpg", "a.bmp", "a.ppm"}) {
    const std::string whole = encoded(generate_picture(12, 9, 1), name);
    for (size_t length = 1; length < whole.size(); ++length) {
      CAPTURE(name, length, whole.size());
      REQUIRE_FALSE(image_refusal(whole.substr(0, length)).empty());
    }
  }
}

TEST_CASE("lossless formats give back any picture") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Image image{1 + random() % 40, 1 + random() % 40, trial % 2 ? 1u : 3u};
    image.color.resize(image.pixels() * image.channels);
    for (uint8_t& sample : image.color) sample = random();
    for (const char* name : {"a.pnm", "a.BMP", "no extension"}) {
      const Image loaded = load_bytes(encoded(image, name));
      REQUIRE(loaded.width == image.width);
      for (size_t i = 0; i < 3 * image.pixels(); ++i)
        REQUIRE(loaded.sample(i / 3, i % 3) == image.sample(i / 3, i % 3));
    }
    image.alpha.assign(image.color.rbegin(), image.color.rbegin() + static_cast<long>(image.pixels()));
    const Image loaded = load_bytes(encoded(image, "a.png"));
    CHECK(loaded.color == image.color);
    CHECK(loaded.alpha == image.alpha);
  }
}

TEST_CASE("transparency is not dropped in silence") {
  CHECK_CONTAINS(message_of<UsageError>([] { encoded({1, 1, 1, {9}, {0}}, "a.jpg"); }), "transparency");
}

TEST_CASE("all eight EXIF orientations") {
  Image quarters{32, 16, 1};  // levels 0 1 above, 2 3 below
  for (size_t i = 0; i < quarters.pixels(); ++i)
    quarters.color.push_back(80 * (i % 32 / 16 + i / 32 / 8 * 2));
  const std::string jpeg = encoded(quarters, "a.jpg");
  const std::string expected[] = {"0123", "1032", "3210", "2301", "0213", "2031", "3120", "1302"};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const Image image = load_bytes(with_orientation(jpeg, orientation));
    std::string corners;
    for (const size_t pixel :
         {size_t{0}, image.width - 1, image.pixels() - image.width, image.pixels() - 1}) {
      corners += std::to_string((image.sample(pixel, 0) + 40) / 80);
    }
    CHECK(corners == expected[orientation - 1]);
    CHECK(image.width == (orientation <= 4 ? 32 : 16));
  }
}

// Hidden: ctest asks for it only when LADDER_TEST_DATA is set.
TEST_CASE("the sample pictures load as expected.json says", "[.data]") {
  const char* setting = std::getenv("LADDER_TEST_DATA");
  REQUIRE(setting);
  const std::filesystem::path folder = setting;
  const nlohmann::json pictures = nlohmann::json::parse(content_of(folder / "expected.json")).at("images");
  REQUIRE_FALSE(pictures.empty());
  for (const auto& entry : pictures.items()) {
    const std::string& name = entry.key();
    const nlohmann::json& expected = entry.value();
    CAPTURE(name);
    const Image image = load_image(folder / "images" / name);
    CHECK(image.width == expected["width"]);
    CHECK(image.height == expected["height"]);
    CHECK(image.channels + !image.alpha.empty() == expected["channels"]);
    const double allowed = name.ends_with(".jpg") || name.ends_with("16.png") ? 0.5 : 0.001;
    for (size_t channel = 0; channel < 3; ++channel) {
      const double whole = expected["mean_rgb"][channel],
                   quarter = expected["top_left_quarter_mean_rgb"][channel];
      CHECK(std::abs(mean_of(image, channel, image.height, image.width) - whole) <= allowed);
      CHECK(std::abs(mean_of(image, channel, image.height / 2, image.width / 2) - quarter) <= allowed);
    }
  }
}
