// The filters against pictures whose results can be worked out by hand.
#include <cmath>
#include <ladder/image.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/gif_file.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

using ladder::Image;
using Bytes = std::vector<uint8_t>;

namespace {

Image filtered(const Image& picture, std::vector<std::string> arguments) {
  const Scratch scratch;
  ladder::save_image(scratch.path("a.png"), picture);
  arguments.insert(arguments.end(), {"--input", scratch.path("a.png"), "--output", scratch.path("a.png")});
  run_right("filters", arguments);
  return ladder::load_image(scratch.path("a.png"));
}

}  // namespace

TEST_CASE("a blurred line is a bell of the asked width") {
  Image line{31, 1, 1, Bytes(31)};
  line.color[15] = 255;
  const Image blurred = filtered(line, {"--sigma", "2"});
  REQUIRE(blurred.channels == 1);
  for (int x = 0; x < 31; ++x)
    CHECK(std::abs(blurred.color[x] - 50.87 * std::exp(-(x - 15) * (x - 15) / 8.0)) < 0.52);
}

TEST_CASE("a blur leaves white white up to the edges, and alpha alone") {
  const Image white{5, 3, 3, Bytes(45, 255), Bytes(15, 7)}, blurred = filtered(white, {});
  CHECK((blurred.color == white.color && blurred.alpha == white.alpha));
}

TEST_CASE("Sobel's masks give four times a step, whichever way it lies") {
  CHECK(filtered({4, 1, 1, {10, 10, 30, 30}}, {"--filter", "sobel"}).color == Bytes{0, 80, 80, 0});
  CHECK(filtered({1, 4, 1, {200, 200, 0, 0}}, {"--filter", "sobel"}).color == Bytes{0, 255, 255, 0});
  CHECK(filtered({2, 1, 3, {100, 0, 0, 0, 0, 0}}, {"--filter", "sobel"}).color == Bytes{120, 120});
}

TEST_CASE("sharpening overshoots a step, and stops at black and white") {
  CHECK(filtered({4, 1, 1, {80, 80, 160, 160}}, {"--filter", "sharpen"}).color == Bytes{80, 50, 190, 160});
  CHECK(filtered({2, 1, 1, {5, 250}}, {"--filter", "sharpen"}).color == Bytes{0, 255});
}

TEST_CASE("a crossfade is right for every pair of levels") {
  const Scratch scratch;
  Image across{256, 256, 1, Bytes(65536)}, down = across;
  for (size_t i = 0; i < 65536; ++i) std::tie(across.color[i], down.color[i]) = std::pair(i % 256, i / 256);
  ladder::save_image(scratch.path("b.png"), down);
  const auto mixed = [&](const char* mix) {
    return filtered(across, {"--filter", "crossfade", "--second", scratch.path("b.png"), "--mix", mix}).color;
  };
  CHECK(mixed("0") == across.color);
  CHECK(mixed("1") == down.color);
  CHECK(mixed("0.2")[256 * 200 + 100] == 120);
  CHECK(mixed("0.503")[255] == 127);
}

TEST_CASE("a crossfade's GIF goes there and back, and a wide one is shrunk") {
  const Scratch scratch;
  ladder::save_image(scratch.path("a.png"), {700, 4, 1, Bytes(2800, 20)});
  ladder::save_image(scratch.path("b.png"), {700, 4, 1, Bytes(2800, 220)});
  run_right("filters", {"--filter", "crossfade", "--input", scratch.path("a.png"), "--second",
                        scratch.path("b.png"), "--frames", "4", "--output", scratch.path("a.gif")});
  const ladder::Animation fade = read_gif(scratch.path("a.gif"));
  REQUIRE((fade.width == 350 && fade.height == 2));
  Bytes greens;
  for (const Bytes& frame : fade.frames) greens.push_back(fade.palette[frame[0]][1]);
  CHECK(greens == Bytes{20, 120, 220, 120});
}

TEST_CASE("photos of more than a million pixels can be crossfaded") {
  const Scratch scratch;
  const std::string photo = scratch.write("a", "P5 4096 2304 255 " + std::string(size_t{4096} * 2304, 'd'));
  CHECK(answer_of("filters", {"--filter", "crossfade", "--input", photo, "--second", photo, "--rung",
                              "fade_words"})["mean_red"] == 100);
}

TEST_CASE("filters on pictures of any shape") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 16; ++trial) {
    const char* filter = std::array{"gauss", "sobel", "sharpen", "crossfade"}[trial % 4];
    const std::string rows = std::to_string(1 + random() % 40);
    run_right("filters", {"--size", rows + "x" + std::to_string(1 + random() % 500), "--filter", filter});
  }
}

TEST_CASE("the tensor cores' blur across several tiles, from the narrowest bell to the widest") {
  for (const char* sigma : {"0.1", "0.6", "100"})
    run_right("filters", {"--size", "131x107", "--sigma", sigma, "--rung", "tensor_cores"});
}

TEST_CASE("a rung or an option picks the cases of its own filter") {
  const Outcome sobel = run_right("filters", {"--rung", "sobel_words"});
  REQUIRE(sobel.results["cases"].size() == 1);
  CHECK(sobel.first_case()["name"].get<std::string>().ends_with("-sobel"));
  CHECK(run_right("filters", {"--check", "--mix", "0.9"}).out.find("sobel") == std::string::npos);
  CHECK(run_right("filters", {"--check", "--filter", "sharpen"}).out.find("fused") == std::string::npos);
}

TEST_CASE("what cannot be filtered is refused") {
  const Scratch scratch;
  const std::string wide = scratch.write("wide", "P2 2 1 9 1 2"),
                    tall = scratch.write("tall", "P2 1 2 9 1 2");
  check_refused("filters", {"--filter", "crossfade", "--input", wide, "--second", tall},
                "tall is 1x2 pixels, but");
  check_refused("filters", {"--filter", "crossfade", "--input", wide}, "both --input and --second");
  check_refused("filters", {"--filter", "crossfade", "--input", wide, "--second", scratch.write("none", "")},
                "empty");
  check_refused("filters", {"--input", wide, "--second", wide}, "--second is for --filter crossfade");
  check_refused("filters", {"--input", wide, "--rung", "sobel_bytes"},
                "rung sobel_bytes is for --filter sobel");
  check_refused("filters", {"--output", scratch.path("a.gif")}, "a GIF is for --filter crossfade");
  check_refused("filters", {"--sigma", "0"}, "from 0.1 to 100");
}
