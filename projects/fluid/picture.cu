// Draws how fast the water turns: blue one way, and orange the other.
#include "problem.hpp"

namespace {

__device__ Flow flow_at(const float* state, Tank tank, int x, int y) {
  const size_t cell =
      static_cast<size_t>((y + tank.height) % tank.height) * tank.width + (x + tank.width) % tank.width;
  if (tank.kinds[cell] == wall || tank.kinds[cell] == lid)
    return {1, tank.kinds[cell] == lid ? drive_speed : 0, 0};
  Populations f;
  for (int d = 0; d < directions; ++d) f.of[d] = state[d * tank.cells + cell];
  return flow_of(f);
}

__global__ void draw_vorticity(ladder::Canvas canvas, const float* state, Tank tank, float scale) {
  canvas.paint(tank.width, tank.height, [&](int x, int y) {
    if (tank.kinds[static_cast<size_t>(y) * tank.width + x] != water) return ladder::Canvas::faint_ink;
    const float dv = flow_at(state, tank, x + 1, y).v - flow_at(state, tank, x - 1, y).v;
    const float du = flow_at(state, tank, x, y + 1).u - flow_at(state, tank, x, y - 1).u;
    return canvas.signed_ink(tanhf(scale * (dv - du) / 2));
  });
}

}  // namespace

void Fluid::draw(const ladder::Canvas& canvas) const {
  const double scale = (scene_ == "cavity" ? 0.25 : 0.6) * length_ / drive_speed;
  draw_vorticity<<<canvas.height, 128>>>(canvas, start, tank, static_cast<float>(scale));
}
