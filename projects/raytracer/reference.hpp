// A pixel on the host, in doubles. It shares the scene and the dice with the kernels, and no geometry.
#pragma once

#include <array>

#include "scene.hpp"

std::array<double, 3> trace_pixel(const Scene& scene, const Lens& lens, int pixel);
