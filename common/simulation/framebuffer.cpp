#include "framebuffer.hpp"

#include <ladder/arrays.hpp>

namespace ladder {

Canvas canvas_of(unsigned* pixels, FrameFormat format, const Camera& camera) {
  const Vector3 right{std::cos(camera.turn), std::sin(camera.turn)}, back{right.y, -right.x}, up{0, 0, 1};
  const float scale = 1 / camera.reach, level = std::cos(camera.tilt), steep = std::sin(camera.tilt);
  return {pixels,
          format.width,
          format.height,
          format.pen,
          format.inks,
          camera.target,
          scale * right,
          scale * (steep * back - level * up),
          scale * (level * back + steep * up)};
}

std::vector<Color> palette_of(const ColorMap& colors, unsigned inks) {
  std::vector<Color> palette(inks);
  palette[Canvas::background_ink] = {13, 16, 26};
  palette[Canvas::faint_ink] = {62, 68, 88};
  const unsigned mapped = inks - Canvas::first_mapped_ink;
  for (unsigned i = 0; i < mapped; ++i) palette[Canvas::first_mapped_ink + i] = colors.at(i / (mapped - 1.0));
  return palette;
}

std::vector<unsigned> pixels_after(const Canvas& canvas, const std::function<void(const Canvas&)>& draw) {
  const size_t count = canvas.width * canvas.height;
  check(cudaMemset(canvas.pixels, 0, count * sizeof(unsigned)));
  draw(canvas);
  check(cudaGetLastError());
  return download(canvas.pixels, count);
}

}  // namespace ladder
