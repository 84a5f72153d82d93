#include "reference.hpp"

#include <cmath>
#include <numbers>
#include <optional>

namespace {

struct Exact {
  Exact(double x, double y, double z) : x(x), y(y), z(z) {}
  Exact(Vector3 v) : x(v.x), y(v.y), z(v.z) {}

  Exact operator+(Exact other) const { return {x + other.x, y + other.y, z + other.z}; }
  Exact operator-(Exact other) const { return *this + other * -1; }
  Exact operator*(double k) const { return {k * x, k * y, k * z}; }
  Exact tinted(Exact other) const { return {x * other.x, y * other.y, z * other.z}; }
  double dot(Exact other) const { return x * other.x + y * other.y + z * other.z; }
  Exact unit() const { return *this * (1 / std::sqrt(dot(*this))); }

  double x, y, z;
};

double any_angle(Dice& dice) { return std::numbers::pi * (2.0 * dice.roll() - 1); }

Exact any_direction(Dice& dice) {
  const double z = 1 - 2.0 * dice.roll(), radius = std::sqrt(1 - z * z), angle = any_angle(dice);
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

// The least root of the quadratic that is not the ray's own start, and its sphere; or -1.
std::pair<double, int> first_hit(const std::vector<Sphere>& spheres, Exact origin, Exact direction) {
  std::pair<double, int> first{HUGE_VAL, -1};
  for (int index = 0; index < std::ssize(spheres); ++index) {
    const Exact offset = origin - spheres[index].centre();
    const double radius = spheres[index].radius, b = offset.dot(direction);
    const double discriminant = b * b - offset.dot(offset) + radius * radius;
    if (discriminant < 0) continue;
    for (const double root : {-b - std::sqrt(discriminant), -b + std::sqrt(discriminant)}) {
      if (root > 1e-6) first = std::min(first, {root, index});
    }
  }
  return first;
}

Exact scattered(const Surface& surface, Exact direction, Exact outwards, Dice& dice) {
  const auto mirrored = [&](Exact way) { return way - outwards * (2 * way.dot(outwards)); };
  if (surface.finish == Finish::matt) return outwards * 1.0001f + any_direction(dice);
  if (surface.finish == Finish::metal) {
    const Exact fuzzy = mirrored(direction) + any_direction(dice) * surface.fuzz;
    return fuzzy.dot(outwards) < 0 ? mirrored(fuzzy) : fuzzy;
  }
  const double along = direction.dot(outwards), ratio = along < 0 ? 1.0 / glass_index : glass_index;
  const double cosine_squared = 1 - ratio * ratio * (1 - along * along);
  const double head_on = std::pow((ratio - 1) / (ratio + 1), 2);
  if (dice.roll() < std::lerp(head_on, 1, std::pow(1 - std::abs(along), 5)) || cosine_squared <= 0)
    return mirrored(direction);
  return direction * ratio + outwards * (std::copysign(std::sqrt(cosine_squared), along) - ratio * along);
}

// Turns a ray at random, by far more than a float's rounding does. A default Push leaves it as it is.
struct Push {
  std::optional<Dice> dice{};

  Exact operator()(Exact v) { return dice ? v + any_direction(*dice) * 1e-4 : v; }
};

Exact trace_path(const Scene& scene, const Lens& lens, int pixel, int sample, Push push = {}) {
  Dice dice(lens.seed, pixel, sample);
  const int row = pixel / lens.width;
  const double x = pixel % lens.width + double{dice.roll()}, y = row + double{dice.roll()};
  const double radius = std::sqrt(double{dice.roll()}), angle = any_angle(dice);
  Exact origin =
      Exact(lens.eye) +
      (Exact(lens.disc_right) * std::cos(angle) + Exact(lens.disc_down) * std::sin(angle)) * radius;
  Exact direction =
      (Exact(lens.corner) + Exact(lens.pixel_right) * x + Exact(lens.pixel_down) * y - origin).unit();
  Exact tint{1, 1, 1};
  for (int bounces = 0; bounces < most_bounces; ++bounces) {
    direction = push(direction).unit();
    const auto [distance, index] = first_hit(scene.spheres, origin, direction);
    if (index < 0)
      return tint.tinted(Exact(scene.nadir) * (1 - direction.y) + Exact(scene.zenith) * (1 + direction.y)) *
             0.5;
    origin = origin + direction * distance;
    direction =
        scattered(scene.surfaces[index], direction, (origin - scene.spheres[index].centre()).unit(), dice)
            .unit();
    tint = tint.tinted(scene.surfaces[index].color);
  }
  return {0, 0, 0};
}

}  // namespace

std::array<double, 3> trace_pixel(const Scene& scene, const Lens& lens, int pixel) {
  Exact sum{0, 0, 0};
  for (int sample = 0; sample < lens.samples; ++sample) sum = sum + trace_path(scene, lens, pixel, sample);
  return {sum.x / lens.samples, sum.y / lens.samples, sum.z / lens.samples};
}

bool has_unstable_paths(const Scene& scene, const Lens& lens, int pixel, int count) {
  constexpr int most_pushes = 256;
  std::vector<std::pair<int, Exact>> stable;  // so far
  stable.reserve(lens.samples);
  for (int sample = 0; sample < lens.samples; ++sample)
    stable.emplace_back(sample, trace_path(scene, lens, pixel, sample));
  for (int push = 0; push < most_pushes && count > 0; ++push) {
    count -= std::erase_if(stable, [&](const std::pair<int, Exact>& path) {
      const Exact change =
          trace_path(scene, lens, pixel, path.first, {Dice(~lens.seed, pixel, push)}) - path.second;
      return change.dot(change) > 1e-4;
    });
  }
  return count <= 0;
}
