#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/random.hpp>
#include <numbers>

namespace {

constexpr float ground_radius = 1000;

Sphere resting_at(double x, double z, double radius) {
  const double reach = ground_radius + radius, y = std::sqrt(reach * reach - x * x - z * z) - ground_radius;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(radius)};
}

bool touch(Sphere a, Sphere b) { return length(a.centre() - b.centre()) < a.radius + b.radius + 0.01f; }

// A marble in each square of a 22 x 22 field, if there is room for one.
void add_marbles(Scene& scene, uint64_t seed) {
  auto roll = [random = ladder::Random(seed), rolls = size_t{0}]() mutable {
    return (random.signed_unit(rolls++) + 1) / 2;
  };
  const auto any_color = [&] { return Vector3{roll(), roll(), roll()}; };
  for (int square = 0; square < 22 * 22; ++square) {
    const int left = square % 22 - 11, back = square / 22 - 11;
    for (int tries = 0; tries < 20; ++tries) {
      const Vector3 offset = 0.9f * any_color();
      const Sphere marble = resting_at(left + offset.x, back + offset.z, 0.2);
      if (std::any_of(scene.spheres.begin() + 1, scene.spheres.end(),
                      [&](Sphere other) { return touch(marble, other); }))
        continue;
      const Vector3 color = any_color(), shade = any_color();
      const float lot = roll(), fuzz = roll() / 2;
      scene.spheres.push_back(marble);
      scene.surfaces.push_back(lot < 0.8f    ? Surface{times(color, shade), Finish::matt}
                               : lot < 0.95f ? Surface{0.5f * (color + Vector3{1, 1, 1}), Finish::metal, fuzz}
                                             : Surface{{1, 1, 1}, Finish::glass});
      break;
    }
  }
}

}  // namespace

Scene make_scene(const std::string& name, uint64_t seed) {
  constexpr Vector3 white{1, 1, 1};
  Scene scene{
      {{0, -ground_radius, 0, ground_radius}}, {{0.5f * white, Finish::matt}}, white, {0.5f, 0.7f, 1}};
  if (name == "ground") return scene;
  for (const double x : {-4, 0, 4}) scene.spheres.push_back(resting_at(x, 0, 1));
  scene.surfaces.insert(
      scene.surfaces.end(),
      {{{0.4f, 0.2f, 0.1f}, Finish::matt}, {white, Finish::glass}, {{0.7f, 0.6f, 0.5f}, Finish::metal}});
  add_marbles(scene, seed);
  if (name == "furnace") {
    for (Surface& surface : scene.surfaces) surface.color = white;
    scene.zenith = white;
  }
  return scene;
}

Lens make_lens(int width, int height, int samples, uint64_t seed) {
  constexpr Vector3 eye{13, 2, 3};
  constexpr float focus = 10, disc_radius = 0.05f, half_angle = std::numbers::pi_v<float> / 18;
  const Vector3 ahead = unit(-1 * eye), right = unit({-ahead.z, 0, ahead.x});
  const Vector3 down = unit(Vector3{0, -1, 0} + ahead.y * ahead);
  const float pixel = 2 * focus * std::tan(half_angle) / height;
  const Vector3 corner = eye + focus * ahead - pixel / 2 * width * right - pixel / 2 * height * down;
  return {eye,
          disc_radius * right,
          disc_radius * down,
          corner,
          pixel * right,
          pixel * down,
          width,
          height,
          samples,
          static_cast<unsigned>(ladder::Random(seed, 1).bits(0))};
}
