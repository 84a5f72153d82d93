// Two ways to find the first sphere that a ray meets.
#pragma once

#include "optics.cuh"

// A sphere whose centre is behind the ray is missed, so a ray cannot hit the one that it has just left.
__device__ inline void try_sphere(const World& world, int index, const Ray& ray, Hit& nearest) {
  const Sphere sphere = world.spheres[index];
  const Vector3 to_centre = sphere.centre() - ray.origin;
  const float along = dot(to_centre, ray.direction);
  const Vector3 aside = to_centre - along * ray.direction;
  const float half_chord_squared = sphere.radius * sphere.radius - dot(aside, aside);
  if (along <= 0 || half_chord_squared <= 0) return;
  const float distance = along - sqrtf(half_chord_squared);
  if (distance < nearest.distance) nearest = {distance, index};
}

// A ray inside a ball must hit that ball's far side, so it needs no search.
__device__ inline Hit far_side(const World& world, const Ray& ray) {
  const Sphere sphere = world.spheres[ray.within];
  return {2 * dot(sphere.centre() - ray.origin, ray.direction), ray.within};
}

struct EverySphere {
  __device__ static Hit nearest(const World& world, const Ray& ray) {
    if (ray.within != no_sphere) return far_side(world, ray);
    Hit hit;
    for (int index = 0; index < world.count; ++index) try_sphere(world, index, ray, hit);
    return hit;
  }
};

// A ray in the form that the box test needs: how far it travels for each unit along each axis.
struct Slopes {
  __device__ explicit Slopes(const Ray& ray)
      : per_step{over(ray.direction.x), over(ray.direction.y), over(ray.direction.z)},
        to_origin(times(ray.origin, per_step)) {}

  // Returns the distance at which the ray enters the box, or infinity if it does not before `limit`. A ray is
  // in a box while it is between all three pairs of faces.
  __device__ float entry_into(const Branch& box, float limit) const {
    const Vector3 middle = times({box.x, box.y, box.z}, per_step) - to_origin;
    const Vector3 reach = times(box.half, {fabsf(per_step.x), fabsf(per_step.y), fabsf(per_step.z)});
    const Vector3 in = middle - reach, out = middle + reach;
    const float entry = fmaxf(fmaxf(in.x, in.y), fmaxf(in.z, 0));
    return entry <= fminf(fminf(out.x, out.y), fminf(out.z, limit)) ? entry : INFINITY;
  }

  __device__ static float over(float x) { return __fdividef(1, fabsf(x) < 1e-20f ? 1e-20f : x); }

  Vector3 per_step, to_origin;
};

// The search enters the nearer box first, since a hit in it may rule out the farther box, which waits on a
// stack.
struct ThroughTree {
  __device__ static Hit nearest(const World& world, const Ray& ray) {
    if (ray.within != no_sphere) return far_side(world, ray);
    Hit hit;
    try_sphere(world, 0, ray, hit);
    const Slopes slopes(ray);
    int waiting[deepest_tree], count = 0;
    waiting[count++] = no_branch;
    // Each iteration handles one node, one sphere, or both. With an inner loop down to a sphere, the lanes
    // that had reached a sphere would be idle until the last lane had.
    for (int index = world.root; index != no_branch;) {
      if (index >= 0) {
        const Node node = world.nodes[index];
        const float left = slopes.entry_into(node.left, hit.distance),
                    right = slopes.entry_into(node.right, hit.distance);
        index = left <= right ? node.left.index : node.right.index;
        if (fmaxf(left, right) < INFINITY)
          waiting[count++] = left <= right ? node.right.index : node.left.index;
        if (fminf(left, right) == INFINITY) index = waiting[--count];
      }
      if (index < 0 && index != no_branch) {
        try_sphere(world, ~index, ray, hit);
        index = waiting[--count];
      }
    }
    return hit;
  }
};
