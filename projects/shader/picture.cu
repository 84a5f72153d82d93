// Draws the reference image that the rungs are checked against. A shader has no other definition, so this
// file only calls it in the plainest way.
#include "shaders.cuh"

namespace {

template <Shader shader>
__global__ void shade_rows(Frame frame) {
  for (int x = threadIdx.x; x < frame.width; x += blockDim.x) shade_pixel<shader>(frame, x, blockIdx.x);
}

}  // namespace

void draw_plainly(Shader shader, const Frame& frame) {
  with_shader(shader, [&](auto chosen) { shade_rows<chosen()><<<frame.height, 32>>>(frame); });
}
