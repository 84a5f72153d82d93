// Builds a scene on the host.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "world.hpp"

struct Scene {
  std::vector<Sphere> spheres;
  std::vector<Surface> surfaces;
  Vector3 nadir, zenith;
};

Scene make_scene(const std::string& name, uint64_t seed);
Lens make_lens(int width, int height, int samples, uint64_t seed);
