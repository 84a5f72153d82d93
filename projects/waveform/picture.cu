// Draws each column from its lowest value to its highest, over a faint line at zero.
#include "problem.hpp"

namespace {

constexpr unsigned background = 0x1a100d, faint = 0x58443e, ink = 0xe9b456;

__global__ void draw_columns(Plot plot, unsigned* pixels, Range scale, Tint tint) {
  const int y = blockIdx.x, height = gridDim.x;
  const auto row_of = [=](double value) {  // leaves a margin; a flat signal goes in the middle
    const double share =
        scale.high > scale.low ? (scale.high - value) / (double{scale.high} - scale.low) : 0.5;
    return floor(height * (0.04 + 0.92 * share));
  };
  const bool is_zero = scale.low <= 0 && scale.high >= 0 && y == row_of(0);
  for (int x = threadIdx.x; x < plot.columns; x += blockDim.x) {
    const Range range = plot.ranges[x];
    const bool is_on_line = row_of(range.high) <= y && y <= row_of(range.low);
    const unsigned own_ink = x >= tint.begin && x < tint.end ? tint.color : ink;
    pixels[y * plot.columns + x] = is_on_line ? own_ink : is_zero ? faint : background;
  }
}

}  // namespace

void Waveform::draw(unsigned* pixels, int height, Range scale, Tint tint) const {
  draw_columns<<<height, 128>>>(plot, pixels, scale, tint);
}
