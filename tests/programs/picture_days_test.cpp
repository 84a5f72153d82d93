// Days 4, 5 and 19 against answers that owe nothing to their own references.
#include <ladder/device.hpp>
#include <ladder/image.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

#include "names.hpp"

using ladder::Image;
using Bytes = std::vector<uint8_t>;

namespace {

const std::string blur = "day05_blur", invert = "day19_invert";

// In place, so that every use also shows that --output may be the --input.
Image through(const std::string& program, const Image& picture, std::vector<std::string> arguments = {}) {
  const Scratch scratch;
  const std::string path = scratch.path("picture.png");
  ladder::save_image(path, picture);
  arguments.insert(arguments.end(), {"--input", path, "--output", path});
  run_right(program, arguments);
  return ladder::load_image(path);
}

Bytes blurred_slowly(const Image& picture, int radius) {
  const int width = static_cast<int>(picture.width), height = static_cast<int>(picture.height);
  Bytes means;
  for (int byte = 0; byte < 3 * width * height; ++byte) {
    const int x = byte / 3 % width, y = byte / 3 / width;
    int sum = 0, count = 0;
    for (int row = std::max(y - radius, 0); row <= std::min(y + radius, height - 1); ++row) {
      for (int column = std::max(x - radius, 0); column <= std::min(x + radius, width - 1); ++column, ++count)
        sum += picture.sample(row * width + column, byte % 3);
    }
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the box holds at least its middle
    means.push_back((2 * sum + count) / (2 * count));
  }
  return means;
}

}  // namespace

TEST_CASE("gray has Rec. 709's levels, the right way up, with its alpha") {
  // Red, green, blue; white, black, and a colour whose luma is exactly 15.5.
  const Image colors{
      3, 2, 3, {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 0, 14, 76}, {0, 1, 2, 3, 4, 255}};
  const Image gray = through(grayscale, colors);
  CHECK(gray.width == 3);
  CHECK(gray.color == std::vector<uint8_t>{54, 182, 18, 255, 0, 16});
  CHECK(gray.alpha == colors.alpha);
}

TEST_CASE("a gray picture stays as it is") {
  Image ramp{16, 16, 1};
  for (int level = 0; level < 256; ++level) ramp.color.push_back(level);
  CHECK(through(grayscale, ramp).color == ramp.color);
}

TEST_CASE("every one of the 2^24 colours rounds as the reference does") {
  Image cube{4096, 4096};
  for (unsigned color = 0; color < 1 << 24; ++color) {
    for (const int bit : {0, 8, 16}) cube.color.push_back(color >> bit);
  }
  const Scratch scratch;
  ladder::save_image(scratch.path("cube.ppm"), cube);
  const double mean = answer_of(grayscale, {"--input", scratch.path("cube.ppm")})["mean_gray"];
  CHECK(std::abs(mean - 127.5) < 0.001);
}

TEST_CASE("a picture taller than a grid") { answer_of(grayscale, {"--size", "70001x1", "--block", "32"}); }

TEST_CASE("a bad picture gets one line, and the output is untouched") {
  const Scratch scratch;
  const std::string output = scratch.write("out.png", "precious");
  ladder::save_image(scratch.path("whole.jpg"), ladder::generate_picture(64, 64, 1));
  const std::string half = scratch.write("half.jpg", content_of(scratch.path("whole.jpg")).substr(0, 1000));
  for (const std::string& day : {grayscale, blur, invert}) {
    check_refused(day, {"--input", half, "--output", output}, "half.jpg: truncated");
    check_refused(day, {"--input", scratch.write("a.png", "words"), "--output", output}, "a.png: not a PNG");
    check_refused(day, {"--size", "1000000x1000000"}, "needs");
  }
  CHECK(content_of(output) == "precious");
}

TEST_CASE("a blur is the mean of the pixels that are there, and halves round up") {
  const Image spot{3, 3, 1, {90, 0, 0, 0, 0, 0, 0, 0, 0}, {1, 2, 3, 4, 5, 6, 7, 8, 9}};
  const Image blurred = through(blur, spot, {"--radius", "1"});
  CHECK(blurred.color == Bytes{23, 15, 0, 15, 10, 0, 0, 0, 0});
  CHECK(blurred.alpha == spot.alpha);
  CHECK(through(blur, spot, {"--radius", "0"}).color == spot.color);
  CHECK(through(blur, spot).color == Bytes(9, 10));
}

TEST_CASE("white stays white, even where its sums are largest") {
  for (const int radius : {7, 31, 128}) {
    const size_t height = 2 * radius + 2, width = radius < 128 ? height : 5;
    const Image white{width, height, 3, Bytes(3 * width * height, 255)};
    CHECK(through(blur, white, {"--radius", std::to_string(radius)}).color == white.color);
  }
  check_refused(blur, {"--radius", "129"}, "from 0 to 128");
  check_refused(blur, {"--radius", "-1"}, "from 0 to 128");
}

TEST_CASE("a rung that skips itself leaves the last one's picture, not rubbish") {
  const Image ramp{3, 1, 1, {10, 20, 60}};
  for (const char* radius : {"32", "128"})
    CHECK(through(blur, ramp, {"--radius", radius}).color == Bytes(3, 30));
  const Outcome outcome = run_right(blur, {"--size", ladder::on_gpu ? "9" : "600", "--radius", "128"});
  CHECK(outcome.rung("direct")["status"] == (ladder::on_gpu ? "ok" : "skipped"));
  CHECK(outcome.first_case()["answer"]["mean_red"] < 200);
}

TEST_CASE("a blur of any shape and radius is what the plainest loop gives") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    Image noise{1 + random() % 200, 1 + random() % 70};
    const int radius = static_cast<int>(random() % (trial < 6 ? 10 : 32));
    while (noise.color.size() < 3 * noise.pixels()) noise.color.push_back(random());
    CAPTURE(noise.width, noise.height, radius);
    CHECK(through(blur, noise, {"--radius", std::to_string(radius), "--block", "32"}).color ==
          blurred_slowly(noise, radius));
  }
}

TEST_CASE("a negative keeps its alpha, its channels and its way up") {
  const Bytes alpha{0, 128, 255};
  const Image color{1, 3, 3, {0, 1, 2, 100, 101, 102, 253, 254, 255}, alpha},
      gray{3, 1, 1, {0, 55, 255}, alpha};
  const Bytes negative{255, 254, 253, 155, 154, 153, 2, 1, 0};
  CHECK(through(invert, color).color == negative);
  CHECK(through(invert, color).alpha == alpha);
  CHECK(through(invert, {1, 3, 3, color.color}).color == negative);
  CHECK(through(invert, gray).color == Bytes{255, 200, 0});
  CHECK(through(invert, gray).alpha == alpha);
}

TEST_CASE("each radius that the unrolled blur is compiled for, across bands and strips") {
  for (int radius = 0; radius <= 7; ++radius) {
    run_right(blur, {"--size", "70x171", "--radius", std::to_string(radius), "--rung", "unrolled"});
    const Image white{19, 17, 3,
                      Bytes(size_t{3} * 19 * 17, 255)};  // Its sums are the largest that there are.
    CHECK(through(blur, white, {"--radius", std::to_string(radius), "--rung", "unrolled"}).color ==
          white.color);
  }
}

TEST_CASE("a rung that cannot take the block is skipped, unless it is asked for") {
  const Outcome outcome = run_right(blur, {"--size", "9x9", "--block", "128"});
  CHECK((outcome.rung("fused")["block"] == 128 && outcome.rung("unrolled")["status"] == "skipped"));
  CHECK_CONTAINS(run_right(blur, {"--check", "--block", "128", "--radius", "1"}).out, "skipped");
  check_refused(blur, {"--block", "128", "--rung", "fused,unrolled"}, "rung unrolled takes only 32");
}
