// Runs a shader for every pixel. The shaders are in scene.cuh, ripples.cuh and mine.cuh.
// All that is left to choose here is which pixels share a warp.
#include <ladder/tiles.hpp>

#include "shaders.cuh"

template <Shader shader>
__global__ void shade_strips(Frame frame) {
  const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel < frame.width * frame.height)
    shade_pixel<shader>(frame, pixel % frame.width, pixel / frame.width);
}

constexpr int patch_width = 8, patch_height = 4;

// A warp takes as long as its slowest pixel, and nearby pixels are alike. So each warp gets a compact patch
// of pixels.
template <Shader shader>
__global__ void shade_patches(Frame frame, ladder::Tiles tiles) {
  // practice: Call shade_pixel<shader> so that each warp has one patch, and each thread one pixel. The block
  //   is one-dimensional, and covers one of `tiles`: a row of patches side by side, patch_height pixels high.
  //   A tile that overhangs the frame has spare threads.
  // budget patches: divergence 9
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int x = tiles.left() + warp * patch_width + lane % patch_width, y = tiles.top() + lane / patch_width;
  if (x < frame.width && y < frame.height) shade_pixel<shader>(frame, x, y);
  // end practice
}

int main(int argc, char** argv) {
  constexpr ladder::Blocks blocks = ladder::whole_warp_blocks.up_to(256).preferring(128);
  ladder::Exercise<Shading> exercise(argc, argv);
  exercise.rung("strips", blocks, [](Shading& shading, unsigned block) {
    const unsigned grid = ladder::blocks_for(shading.frame.width * shading.frame.height, block);
    with_shader(shading.shader, [&](auto shader) { shade_strips<shader()><<<grid, block>>>(shading.frame); });
  });
  exercise.rung("patches", blocks, [](Shading& shading, unsigned block) {
    const ladder::Tiles tiles(shading.frame.height, shading.frame.width, patch_height, block / patch_height);
    with_shader(shading.shader,
                [&](auto shader) { shade_patches<shader()><<<tiles.count, block>>>(shading.frame, tiles); });
  });
  return exercise.run();
}
