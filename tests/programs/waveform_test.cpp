// The plot against lines whose pixels are known.
#include <ladder/image.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

// The first and the last row of the line in each column.
std::vector<std::pair<size_t, size_t>> line_of(const std::string& numbers, const char* width) {
  const Scratch scratch;
  run_right("waveform",
            {"--input", scratch.write("a", numbers), "--width", width, "--output", scratch.path("a.png")});
  const ladder::Image plot = ladder::load_image(scratch.path("a.png"));
  std::vector<std::pair<size_t, size_t>> line(plot.width, {plot.height, 0});
  for (size_t pixel = 0; pixel < plot.pixels(); ++pixel) {
    auto& [top, bottom] = line[pixel % plot.width];
    if (plot.sample(pixel, 2) > 200)
      std::tie(top, bottom) = std::pair(std::min(top, pixel / plot.width), pixel / plot.width);
  }
  return line;
}

constexpr size_t top = 19, middle = 240, bottom = 460;
using Line = std::vector<std::pair<size_t, size_t>>;

}  // namespace

TEST_CASE("one spike in a long flat line is drawn, in its own column") {
  std::string numbers;
  for (int i = 0; i < 30000; ++i) numbers += i == 15001 ? "9\n" : "1\n";
  CHECK(line_of(numbers, "3") == Line{{bottom, bottom}, {top, bottom}, {bottom, bottom}});
}

TEST_CASE("a few samples are joined by slopes, and one is a level line") {
  CHECK(line_of("-1 1 -1", "4") == Line{{middle, bottom}, {top, middle}, {top, middle}, {middle, bottom}});
  CHECK(line_of("5", "2") == Line{{middle, middle}, {middle, middle}});
}

TEST_CASE("--from and --to cut the line between samples") {
  const Scratch scratch;
  CHECK(answer_of("waveform", {"--input", scratch.write("a", "0 8 4 -4"), "--from", "0.25", "--to", "2.25",
                               "--width", "5"}) == nlohmann::json{{"min", 2}, {"max", 8}});
}

TEST_CASE("plots of any length and width") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const std::string length = std::to_string(1 + random() % (trial % 2 ? 50 : 50000));
    run_right("waveform", {"--size", length, "--width", std::to_string(1 + random() % 60), "--block", "64"});
  }
}

TEST_CASE("what cannot be plotted is refused") {
  const Scratch scratch;
  check_refused("waveform", {"--input", scratch.write("a", "1\n2\nthree\n")},
                "a: line 3: 'three' is not a number");
  check_refused("waveform", {"--size", "9", "--to", "9"}, "from 0 to 8");
  check_refused("waveform", {"--size", "2^28+1"}, "2^28");
}
