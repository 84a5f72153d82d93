// Draws a map of the skin's height with its contours, or of the air's pressure.
#include "problem.hpp"

namespace {

__global__ void draw_map(ladder::Canvas canvas, const float* state, Body body) {
  const bool is_air = body.medium.reed_flow > 0;
  const float* heights = is_air ? state + body.cells : state;
  const int rows = body.cells / body.width;
  const auto level_at = [&](ladder::Vector3 place) {  // interpolates the four nearest spots
    const float x = fminf(fmaxf(place.x - 0.5f, 0), body.width - 1.001f),
                y = fminf(fmaxf(-place.y - 0.5f, 0), rows - 1.001f);
    const float* near = heights + static_cast<int>(y) * body.width + static_cast<int>(x);
    const auto across = [&](const float* pair) { return pair[0] + (x - floorf(x)) * (pair[1] - pair[0]); };
    const float height = across(near) + (y - floorf(y)) * (across(near + body.width) - across(near));
    return is_air ? asinhf(500 * height) / 6 : height;  // little of a pipe's sound gets out
  };
  canvas.paint_pixels(body.width, rows, [&](int x, int y, float column, float row) {
    if (body.spots[y * body.width + x].role == Role::still) return ladder::Canvas::faint_ink;
    const auto band_at = [&](int right, int down) {
      return roundf(6 * level_at(canvas.place_of(column + right, row + down)));
    };
    const float band = band_at(0, 0);
    const bool is_on_contour = band != band_at(canvas.pen, 0) || band != band_at(0, canvas.pen);
    return is_on_contour ? ladder::Canvas::background_ink : canvas.signed_ink(band / 6);
  });
}

}  // namespace

void Drum::draw(const ladder::Canvas& canvas) const { draw_map<<<canvas.height, 128>>>(canvas, start, body); }
