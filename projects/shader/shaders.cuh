// Gathers the shaders. Each has a namespace, so that its names cannot clash with another's.
#pragma once

#include "problem.hpp"

// A shader must return a colour on every path.
#ifdef __NVCC__
#pragma nv_diag_error 940
#else
#pragma GCC diagnostic error "-Wreturn-type"
#endif

namespace {

namespace scene {
#include "scene.cuh"
}
namespace ripples {
#include "ripples.cuh"
}
namespace mine {
#include "mine.cuh"
}

// The shader is a template argument, so a kernel holds the code of only one.
template <Shader shader>
__device__ void shade_pixel(const Frame& frame, int x, int y) {
  const Place at{frame.corner.x + (x + 0.5f) * frame.pixel_size,
                 frame.corner.y - (y + 0.5f) * frame.pixel_size};
  Vector3 color;
  if constexpr (shader == Shader::scene) color = scene::shade(at, frame.time, frame.photo);
  if constexpr (shader == Shader::ripples) color = ripples::shade(at, frame.time, frame.photo);
  if constexpr (shader == Shader::mine) color = mine::shade(at, frame.time, frame.photo);
  const auto level = [](float light) { return __float2uint_rn(255 * __saturatef(light)); };
  frame.pixels[y * frame.width + x] = level(color.x) | level(color.y) << 8 | level(color.z) << 16;
}

// Calls launch(shader), with the shader as a std::integral_constant.
template <class Launch>
void with_shader(Shader shader, Launch launch) {
  if (shader == Shader::scene) launch(std::integral_constant<Shader, Shader::scene>());
  if (shader == Shader::ripples) launch(std::integral_constant<Shader, Shader::ripples>());
  if (shader == Shader::mine) launch(std::integral_constant<Shader, Shader::mine>());
  ladder::check(cudaGetLastError());  // a reloaded module has a CUDA runtime of its own, unseen by the viewer
}

}  // namespace
