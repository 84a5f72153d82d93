// Draws the live cells: yellow when they are born, and fading to violet as they last.
#include "problem.hpp"

namespace {

__global__ void count_ages(const unsigned* words, uint8_t* ages, Torus torus) {
  const int y = blockIdx.x;
  for (int x = threadIdx.x; x < torus.width; x += blockDim.x) {
    uint8_t& age = ages[torus.byte_at(x, y)];
    age = torus.cell_in(words + torus.word_at(0, y), x) ? min(age + 1, Life::oldest) : 0;
  }
}

// A pixel that covers several cells shows the youngest live one. Otherwise a lone glider would vanish.
__global__ void draw_cells(ladder::Canvas canvas, const unsigned* words, const uint8_t* ages, Torus torus) {
  const int covered = min(16, static_cast<int>(ceilf(canvas.place_of(1, 0).x - canvas.place_of(0, 0).x)));
  canvas.paint(torus.width, torus.height, [&](int left, int top) {
    int youngest = Life::oldest + 1;
    for (int y = top; y < min(top + covered, torus.height); ++y) {
      for (int x = left; x < min(left + covered, torus.width); ++x) {
        if (torus.cell_in(words + torus.word_at(0, y), x))
          youngest = min(youngest, +ages[torus.byte_at(x, y)]);
      }
    }
    if (youngest > Life::oldest) return ladder::Canvas::background_ink;
    return canvas.ink((Life::oldest - youngest) / (Life::oldest - 1.0f));
  });
}

}  // namespace

void Life::grow_older() { count_ages<<<height, 32>>>(start, ages_, torus); }

void Life::draw(const ladder::Canvas& canvas) const {
  draw_cells<<<canvas.height, 128>>>(canvas, start, ages_, torus);
}
