// Traces a pixel on the host, in doubles. It shares the scene and the random numbers with the kernels, but no
// geometry code.
#pragma once

#include <array>

#include "scene.hpp"

std::array<double, 3> trace_pixel(const Scene& scene, const Lens& lens, int pixel);

// Whether a slight push at each bounce changes the light of at least `count` of the pixel's paths. Such a
// path grazes an edge, so that in floats it may rightly go another way.
bool has_unstable_paths(const Scene& scene, const Lens& lens, int pixel, int count);

// Traces every pixel with a plain kernel, in floats.
void trace_plainly(const World& world, const Lens& lens, Vector3* pixels);
