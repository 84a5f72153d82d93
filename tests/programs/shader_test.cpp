// The example shaders at times when their pictures are known.
#include <ladder/image.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/gif_file.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

using ladder::Image;

namespace {

Image shaded(std::vector<std::string> arguments) {
  const Scratch scratch;
  arguments.insert(arguments.end(), {"--output", scratch.path("a.png")});
  run_right("shader", arguments);
  return ladder::load_image(scratch.path("a.png"));
}

bool is_orange(const Image& picture, size_t x, size_t y) {
  return picture.sample(y * picture.width + x, 0) > 1.5 * picture.sample(y * picture.width + x, 2);
}

}  // namespace

TEST_CASE("still water shows a photo of any shape exactly, and ripples change it") {
  const Scratch scratch;
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const Image photo = ladder::generate_picture(1 + random() % 70, 9 + trial * 7, trial);
    ladder::save_image(scratch.path("in.png"), photo);
    const auto at = [&](const char* time) {
      return shaded({"--shader", "ripples", "--input", scratch.path("in.png"), "--time", time});
    };
    CHECK(at("0").color == photo.color);
    CHECK(at("1").color != photo.color);
  }
}

// The ball, of radius 0.5, is then 3.96 ahead of the eye and 0.72 above its line. With a focal length of 2.8,
// that is 0.51 above the picture's middle and 0.35 wide each way: row 49, and 35 pixels.
TEST_CASE("the marched ball is where perspective puts it") {
  const Image high = shaded({"--size", "200x200", "--time", "0"});
  CHECK((is_orange(high, 100 - 33, 49) && is_orange(high, 100 + 32, 49)));
  CHECK((!is_orange(high, 100 - 39, 49) && !is_orange(high, 100 + 38, 49)));
  CHECK(!is_orange(shaded({"--size", "200x200", "--time", "2"}), 100, 49));
}

TEST_CASE("a shader's GIF has 20 frames in a second") {
  const Scratch scratch;
  run_right("shader",
            {"--shader", "ripples", "--size", "24x16", "--frames", "81", "--output", scratch.path("a.gif")});
  const ladder::Animation film = read_gif(scratch.path("a.gif"));
  REQUIRE(
      (film.width == 24 && film.height == 16 && film.frames.size() == 81 && film.hundredths_per_frame == 5));
  CHECK(film.frames[0] == film.frames[80]);
  CHECK(film.frames[0] != film.frames[10]);
}

TEST_CASE("what cannot be shaded is refused") {
  const Scratch scratch;
  check_refused("shader", {"--input", scratch.write("a", "hello")}, "a: not a PNG");
  check_refused("shader", {"--size", "2^14+1x1"}, "2^14 pixels each way");
  check_refused("shader", {"--size", "1x2x3"}, "expected WIDTHxHEIGHT");
  check_refused("shader", {"--output", scratch.path("a.mp4")}, "name it .gif");
  check_refused("shader", {"--frames", "3"}, "needs an --output FILE.gif");
}
