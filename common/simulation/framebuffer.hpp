// Sets up the framebuffer that kernels draw on, for a film or for a window.
#pragma once

#include <functional>
#include <ladder/canvas.hpp>
#include <ladder/color_maps.hpp>

namespace ladder {

struct FrameFormat {
  int width, height, pen;  // in pixels
  unsigned inks;
};

Canvas canvas_of(unsigned* pixels, FrameFormat format, const Camera& camera);
std::vector<Color> palette_of(const ColorMap& colors, unsigned inks);

// Clears the canvas, calls `draw`, and returns the pixels. A pixel's lowest byte is its palette index.
std::vector<unsigned> pixels_after(const Canvas& canvas, const std::function<void(const Canvas&)>& draw);

}  // namespace ladder
