#include <algorithm>
#include <ladder/errors.hpp>
#include <ladder/film.hpp>
#include <ladder/image.hpp>

#include "framebuffer.hpp"

namespace ladder {
namespace {

// A GIF is small and has few palette colours, because specks compress badly. A still image is drawn at twice
// its size and averaged down, which smooths its lines.
constexpr FrameFormat moving{400, 400, 1, 16}, still{1600, 1600, 2, 256};

constexpr int usual_frames = 80;

// Returns a format with the given aspect ratio and as many pixels as `square`.
FrameFormat reshaped(FrameFormat square, float aspect) {
  const auto even = [](float pixels) { return 2 * static_cast<int>(std::lround(pixels / 2)); };
  return {even(square.width / std::sqrt(aspect)), even(square.height * std::sqrt(aspect)), square.pen,
          square.inks};
}

Image averaged_down(const Animation& shot) {
  constexpr size_t pen = still.pen;
  const size_t width = shot.width / pen, height = shot.height / pen;
  Image image{width, height, 3, std::vector<uint8_t>(3 * width * height)};
  for (size_t at = 0; at < image.color.size(); ++at) {
    const size_t corner = (at / 3 / width * shot.width + at / 3 % width) * pen;
    size_t sum = 0;
    for (size_t i = 0; i < pen * pen; ++i)
      sum += shot.palette[shot.frames.at(0)[corner + i / pen * shot.width + i % pen]][at % 3];
    image.color[at] = sum / (pen * pen);
  }
  return image;
}

}  // namespace

int gif_frames(const Case& chosen, int usual) {
  require_picture_name(chosen.output_file, true);
  const auto frames = static_cast<int>(chosen.integer("--frames"));
  if (is_named_gif(chosen.output_file)) return frames;
  if (frames != usual) throw UsageError("--frames needs an --output FILE.gif");
  return 0;
}

Option Film::frames_option() {
  return Option::integer("--frames", "The largest number of frames in a GIF", usual_frames, 1, 2000);
}

bool Film::is_animation(const std::string& path) { return is_named_gif(path); }

Film::Film(const Case& chosen, const ColorMap& colors, const Camera& camera) {
  const int frames = gif_frames(chosen, usual_frames);
  if (chosen.output_file.empty()) return;
  const FrameFormat format = reshaped(frames > 0 ? moving : still, camera.aspect);
  most_frames_ = std::max(frames, 1);
  memory_ = allocate_device(sizeof(unsigned) * format.width * format.height);
  canvas_ = canvas_of(static_cast<unsigned*>(memory_.get()), format, camera);
  shot_ = {format.width, format.height, palette_of(colors, format.inks)};
}

std::vector<size_t> Film::moments(size_t steps) const {
  std::vector<size_t> moments(std::min(most_frames_, steps));
  for (size_t frame = 0; frame < moments.size(); ++frame)
    moments[frame] = steps * (frame + 1) / moments.size();
  return moments;
}

void Film::shoot(const std::function<void(const Canvas&)>& draw) {
  const std::vector<unsigned> pixels = pixels_after(canvas_, draw);
  shot_.frames.emplace_back(pixels.begin(), pixels.end());
}

void Film::save(const std::string& path) const {
  if (is_animation(path)) return save_gif(path, shot_);
  save_image(path, averaged_down(shot_));
}

}  // namespace ladder
