// Colour maps, GIF files, and drawing with kernels.
#include <algorithm>
#include <ladder/film.hpp>
#include <ladder/image.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/gif_file.hpp>
#include <support/scratch.hpp>

using namespace ladder;

namespace {

// It looks along y, so x is to the right, z is up, and a lesser y is nearer.
constexpr Camera level{.target = {}, .reach = 1, .turn = 0, .tilt = 0};
constexpr int side = 400;

Film film_for(const std::string& path, const std::string& frames = "80") {
  return {{.settings = {{"--frames", frames}}, .output_file = path}, ColorMap::ember(), level};
}

__global__ void draw_point(Canvas canvas, Vector3 at, unsigned ink) { canvas.point(at, ink); }
__global__ void draw_line(Canvas canvas, Vector3 from, Vector3 to, unsigned ink) {
  canvas.line(from, to, ink);
}

std::vector<uint8_t> frame_of(const std::function<void(const Canvas&)>& draw) {
  const Scratch scratch;
  Film film = film_for(scratch.path("a.gif"));
  film.shoot(draw);
  film.save(scratch.path("a.gif"));
  return read_gif(scratch.path("a.gif")).frames.at(0);
}

long marked(const std::vector<uint8_t>& frame) {
  return std::count_if(frame.begin(), frame.end(), [](uint8_t ink) { return ink != Canvas::background_ink; });
}

}  // namespace

TEST_CASE("a colour map passes through its stops, and stays at its ends") {
  const ColorMap map{{{0, 0, 0}, {100, 200, 50}, {0, 0, 250}}};
  CHECK(map.at(0.25) == Color{50, 100, 25});
  CHECK(map.at(0.5) == Color{100, 200, 50});
  CHECK(map.at(-3) == Color{0, 0, 0});
  CHECK(map.at(7) == Color{0, 0, 250});
  CHECK(ColorMap::wheel().at(0) == ColorMap::wheel().at(1));
}

TEST_CASE("any animation reads back as it was saved, and loops") {
  const Scratch scratch;
  std::mt19937 random(1);
  const auto from_one_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 24; ++trial) {
    Animation saved{from_one_to(150), from_one_to(150), std::vector<Color>(2 << trial % 8)};
    saved.hundredths_per_frame = from_one_to(300);
    for (Color& color : saved.palette) std::generate(color.begin(), color.end(), std::ref(random));
    saved.frames.assign(from_one_to(3), std::vector<uint8_t>(saved.width * saved.height));
    for (auto& frame : saved.frames)
      std::generate(frame.begin(), frame.end(), [&] { return random() % saved.palette.size(); });

    save_gif(scratch.path("a.gif"), saved);
    const Animation read = read_gif(scratch.path("a.gif"));
    CHECK((read.width == saved.width && read.palette == saved.palette && read.frames == saved.frames));
    CHECK(read.hundredths_per_frame == saved.hundredths_per_frame);
  }
  CHECK(contains(content_of(scratch.path("a.gif")), std::string("NETSCAPE2.0\3\1\0\0", 15)));
}

TEST_CASE("a film's moments are evenly spread, and end with the last step") {
  CHECK(film_for("a.GIF", "4").moments(10) == std::vector<size_t>{2, 5, 7, 10});
  CHECK(film_for("a.gif", "4").moments(2) == std::vector<size_t>{1, 2});
  CHECK(film_for("a.png").moments(10) == std::vector<size_t>{10});
  CHECK(film_for("").moments(10).empty());
}

TEST_CASE("the nearer mark wins, whichever is drawn first") {
  for (const float y : {-0.5f, 0.5f}) {
    const std::vector<uint8_t> frame = frame_of([=](const Canvas& canvas) {
      draw_point<<<1, 1>>>(canvas, Vector3{0.5f, y, 0.5f}, 3);
      draw_point<<<1, 1>>>(canvas, Vector3{0.5f, -y, 0.5f}, 9);
    });
    CHECK(frame[side / 4 * side + 3 * side / 4] == (y < 0 ? 3 : 9));
    CHECK(marked(frame) == 1);
  }
}

TEST_CASE("a line has no gaps, and nothing is drawn outside the picture") {
  const std::vector<uint8_t> frame = frame_of([](const Canvas& canvas) {
    draw_line<<<1, 1>>>(canvas, Vector3{-1.5f, 0, 0}, Vector3{1.5f, 0, 0}, 5);
    for (const float far : {1.0f, -1.01f, 1e30f, NAN}) draw_point<<<1, 1>>>(canvas, Vector3{far, 0, 0.5f}, 6);
  });
  CHECK(std::count(&frame[side / 2 * side], &frame[(side / 2 + 1) * side], 5) == side);
  CHECK(marked(frame) == side);
}

TEST_CASE("a still has the colour map's own colours") {
  const Scratch scratch;
  Film film = film_for(scratch.path("a.png"));
  film.shoot([](const Canvas& canvas) { draw_point<<<1, 1>>>(canvas, Vector3{}, canvas.inks - 1); });
  film.save(scratch.path("a.png"));
  const Image image = load_image(scratch.path("a.png"));
  REQUIRE(image.width == 800);
  const uint8_t* middle = &image.color[3 * (400 * 800 + 400)];
  CHECK(Color{middle[0], middle[1], middle[2]} == ColorMap::ember().at(1));
}
