#include <algorithm>
#include <filesystem>
#include <ladder/errors.hpp>
#include <ladder/film.hpp>
#include <ladder/image.hpp>

#include "formats/text/lines.hpp"

namespace ladder {
namespace {

// A GIF is small and has few inks, because specks compress badly. A still is drawn twice too large and
// averaged down, which smooths its lines.
struct Format {
  int side, pen;
  unsigned inks;
};
constexpr Format moving{400, 1, 16}, still{1600, 2, 256};

constexpr long long usual_frames = 80;

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

// Or a flock.mp4 would be a PNG.
void require_known_format(const std::string& path) {
  for (const char* known : {"", ".gif", ".png", ".jpg", ".jpeg", ".bmp", ".ppm", ".pgm", ".pnm"}) {
    if (extension_of(path) == known) return;
  }
  throw UsageError(path + ": name it .gif for an animation, or .png for the last frame");
}

std::vector<Color> palette_of(const ColorMap& colors, unsigned inks) {
  std::vector<Color> palette(inks);
  palette[Canvas::background_ink] = {13, 16, 26};
  palette[Canvas::faint_ink] = {62, 68, 88};
  const unsigned mapped = inks - Canvas::first_mapped_ink;
  for (unsigned i = 0; i < mapped; ++i) palette[Canvas::first_mapped_ink + i] = colors.at(i / (mapped - 1.0));
  return palette;
}

Canvas canvas_of(unsigned* pixels, Format format, const Camera& camera) {
  const Vector3 right{std::cos(camera.turn), std::sin(camera.turn)}, back{right.y, -right.x}, up{0, 0, 1};
  const float scale = 1 / camera.reach, level = std::cos(camera.tilt), steep = std::sin(camera.tilt);
  return {pixels,
          format.side,
          format.pen,
          format.inks,
          camera.target,
          scale * right,
          scale * (steep * back - level * up),
          scale * (level * back + steep * up)};
}

Image averaged_down(const std::vector<uint8_t>& inks, const std::vector<Color>& palette) {
  constexpr size_t side = still.side / still.pen, samples = still.pen * still.pen;
  Image image{side, side, 3, std::vector<uint8_t>(3 * side * side)};
  for (size_t at = 0; at < image.color.size(); ++at) {
    const size_t corner = (at / 3 / side * still.side + at / 3 % side) * still.pen;
    size_t sum = 0;
    for (size_t i = 0; i < samples; ++i)
      sum += palette[inks[corner + i / still.pen * still.side + i % still.pen]][at % 3];
    image.color[at] = sum / samples;
  }
  return image;
}

}  // namespace

Option Film::frames_option() {
  return Option::integer("--frames", "The most frames that a GIF gets", usual_frames, 1, 2000);
}

bool Film::is_animation(const std::string& path) { return extension_of(path) == ".gif"; }

Film::Film(const Case& chosen, const ColorMap& colors, const Camera& camera) {
  require_known_format(chosen.output_file);
  const bool moves = is_animation(chosen.output_file);
  if (!moves && chosen.integer("--frames") != usual_frames)
    throw UsageError("--frames needs an --output FILE.gif");
  if (chosen.output_file.empty()) return;
  const Format format = moves ? moving : still;
  most_frames_ = moves ? chosen.integer("--frames") : 1;
  memory_ = allocate_device(sizeof(unsigned) * format.side * format.side);
  canvas_ = canvas_of(static_cast<unsigned*>(memory_.get()), format, camera);
  shot_ = {format.side, format.side, palette_of(colors, format.inks)};
}

std::vector<size_t> Film::moments(size_t steps) const {
  std::vector<size_t> moments(std::min(most_frames_, steps));
  for (size_t frame = 0; frame < moments.size(); ++frame)
    moments[frame] = steps * (frame + 1) / moments.size();
  return moments;
}

void Film::shoot(const std::function<void(const Canvas&)>& draw) {
  const size_t count = canvas_.side * canvas_.side;
  check(cudaMemset(canvas_.pixels, 0, count * sizeof(unsigned)));
  draw(canvas_);
  check(cudaGetLastError());
  const std::vector<unsigned> pixels = download(canvas_.pixels, count);
  shot_.frames.emplace_back(pixels.begin(), pixels.end());  // the ink is the low byte
}

void Film::save(const std::string& path) const {
  if (is_animation(path)) return save_gif(path, shot_);
  save_image(path, averaged_down(shot_.frames.at(0), shot_.palette));
}

}  // namespace ladder
