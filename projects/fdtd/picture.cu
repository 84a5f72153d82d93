// Draws Ez, blue where it is negative and orange where it is positive, with metal and the outline of glass.
#include "problem.hpp"

namespace {

__global__ void draw_field(ladder::Canvas canvas, const float* ez, Space space) {
  canvas.paint(space.width, space.height, [&](int x, int y) {
    const size_t index = space.index_of(x, y);
    const auto is_glass = [&](int column) { return space.kinds[space.index_of(column, y)] == glass; };
    const bool is_outline =
        is_glass(x) && !(is_glass(max(x - 2, 0)) && is_glass(min(x + 2, space.width - 1)));
    if (space.kinds[index] == metal || is_outline) return ladder::Canvas::faint_ink;
    return canvas.signed_ink(tanhf(ez[index] / 2.5f));  // tanh lets strong and weak waves both show
  });
}

}  // namespace

void Waves::draw(const ladder::Canvas& canvas) const {
  draw_field<<<canvas.height, 128>>>(canvas, start, space);
}
