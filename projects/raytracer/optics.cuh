// Where a path begins, and what happens to it at a surface. A path runs backwards, from the eye to the light.
#pragma once

#include "world.hpp"

constexpr int no_sphere = -1;

struct Ray {
  Vector3 origin, direction;  // of length 1
  int within = no_sphere;     // the glass ball that it is in
};

struct Hit {
  float distance = INFINITY;
  int sphere = no_sphere;
};

// Returns a random point on a circle in the x-y plane.
__device__ inline Vector3 round_circle(float radius, Dice& dice) {
  const float angle = 6.2831853f * (dice.roll() - 0.5f);
  return {radius * __cosf(angle), radius * __sinf(angle)};
}

// Returns a random unit vector. Bands of equal height on a sphere have equal area, so z is uniform. That
// avoids a loop of retries, which would make warps diverge.
__device__ inline Vector3 any_direction(Dice& dice) {
  const float z = 1 - 2 * dice.roll();
  return round_circle(sqrtf(1 - z * z), dice) + Vector3{0, 0, z};
}

__device__ inline Ray first_ray(const Lens& lens, int pixel, Dice& dice) {
  const int row = pixel / lens.width;
  const float x = pixel % lens.width + dice.roll(), y = row + dice.roll();
  const Vector3 on_disc = round_circle(sqrtf(dice.roll()), dice);
  const Vector3 origin = lens.eye + on_disc.x * lens.disc_right + on_disc.y * lens.disc_down;
  return {origin, unit(lens.corner + x * lens.pixel_right + y * lens.pixel_down - origin)};
}

__device__ inline Vector3 sky(const World& world, const Ray& ray) {
  return world.nadir + (ray.direction.y + 1) / 2 * (world.zenith - world.nadir);
}

// Glass reflects more at a glancing angle, by Schlick's formula, and everything if no ray can get through.
__device__ inline bool is_reflected(float cosine, float ratio, Dice& dice) {
  constexpr float root = (glass_index - 1) / (glass_index + 1), head_on = root * root;
  const float glance = 1 - cosine,
              share = head_on + (1 - head_on) * glance * glance * glance * glance * glance;
  return dice.roll() < share || ratio * ratio * (1 - cosine * cosine) >= 1;
}

// Moves the ray to the hit, and turns it. Returns the share of each colour that comes back that way.
__device__ inline Vector3 bounce(const World& world, Hit hit, Ray& ray, Dice& dice) {
  const Surface surface = world.surfaces[hit.sphere];
  const Sphere sphere = world.spheres[hit.sphere];
  const bool is_within = ray.within != no_sphere;
  ray.origin += hit.distance * ray.direction;
  const Vector3 normal = (is_within ? -1 : 1) * unit(ray.origin - sphere.centre());  // towards the ray
  const float cosine = -dot(ray.direction, normal), ratio = is_within ? glass_index : 1 / glass_index;
  Vector3 next = ray.direction + 2 * cosine * normal;

  if (surface.finish == Finish::matt) {
    next = 1.0001f * normal + any_direction(dice);  // the 1.0001 keeps the sum from being 0
  } else if (surface.finish == Finish::metal) {
    next += surface.fuzz * any_direction(dice);
    next += -2 * fminf(dot(next, normal), 0) * normal;  // reflects a ray that the fuzz sent inwards
  } else if (!is_reflected(cosine, ratio, dice)) {
    const Vector3 sideways = ratio * (ray.direction + cosine * normal);  // Snell's law
    next = sideways - sqrtf(fabsf(1 - dot(sideways, sideways))) * normal;
    ray.within = is_within ? no_sphere : hit.sphere;
  }
  ray.direction = unit(next);
  return surface.color;
}
