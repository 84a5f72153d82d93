#include "materials.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/arrays.hpp>
#include <ladder/random.hpp>

namespace {

constexpr int clearance = 10;  // between the border and what is inside

// The mirror opens to the left. Its focus is a quarter of the height before its vertex.
bool is_mirror(double x, double off_axis, int width, int height) {
  const double focal_length = height / 4.0, vertex = width - border_depth - clearance;
  const double behind = x - (vertex - off_axis * off_axis / (4 * focal_length));
  return behind >= 0 && behind < 4;
}

// The lens is where two circles overlap.
bool is_lens(double x, double off_axis, int height) {
  const double half_height = height / 2.0 - border_depth, radius = 1.5 * half_height;
  const double half_thickness = radius - std::sqrt(radius * radius - half_height * half_height);
  const double from_middle = std::abs(x - (border_depth + 3 * clearance + half_thickness));
  return std::hypot(from_middle + radius - half_thickness, off_axis) < radius;
}

uint8_t kind_at(const std::string& scene, int x, int y, int width, int height) {
  const int from_edge = std::min({x, y, width - 1 - x, height - 1 - y});
  if (from_edge < border_depth) return border + border_depth - 1 - from_edge;
  if (scene == "pulse") return x == width / 2 && y == height / 2 ? lamp : vacuum;
  const int off_axis = y - height / 2;
  if (scene == "mirror" && is_mirror(x, off_axis, width, height)) return metal;
  if (scene == "lens" && is_lens(x, off_axis, height)) return glass;
  return x == border_depth + clearance ? antenna : vacuum;
}

}  // namespace

// The border absorbs as much of H as of E, so a wave that meets it head on is not reflected. For waves at
// other angles, the absorption rises gently with depth.
std::vector<Material> material_table(float dt, float index_of_glass) {
  std::vector<Material> table{{1, dt, 0},
                              {1, dt / (index_of_glass * index_of_glass), 0},
                              {1, 0, 0},
                              {1, dt, 2 * dt},
                              {1, dt, 40 * dt}};
  for (int depth = 1; depth <= border_depth; ++depth) {
    const float fraction = static_cast<float>(depth) / border_depth;
    table.push_back({std::exp(-0.3f * dt * fraction * fraction * fraction), dt, 0});
  }
  return table;
}

std::vector<uint8_t> kinds_in_scene(const std::string& scene, int width, int height, uint64_t seed) {
  std::vector<uint8_t> kinds(static_cast<size_t>(width) * height);
  const ladder::Random random(seed, 1);
  const uint8_t any[] = {vacuum, vacuum, vacuum, glass, glass, metal, antenna, border + border_depth - 1};
  const bool is_noise = scene == "noise";
  ladder::in_parallel(kinds.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      kinds[i] = is_noise ? any[random.bits(i) % std::size(any)]
                          : kind_at(scene, i % width, i / width, width, height);
    }
  });
  return kinds;
}
