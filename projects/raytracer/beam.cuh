// Every ray from the eye through a warp's patch of pixels lies in one narrow *beam*, which touches few
// spheres. The warp lists those once, and all its paths then find their first hit without the tree.
#pragma once

#include <ladder/warp.hpp>

#include "search.cuh"

constexpr int patch_width = 8, patch_height = 4;  // of a warp's pixels

// A beam's rays start on the lens's disc, and pass through the patch on the plane that is in focus.
class Beam {
 public:
  __device__ Beam(const Lens& lens, int left, int top)
      : eye_(lens.eye), disc_radius_(length(lens.disc_right)) {
    const Vector3 half_across = 0.5f * patch_width * lens.pixel_right,
                  half_down = 0.5f * patch_height * lens.pixel_down;
    const Vector3 to_patch =
        lens.corner + left * lens.pixel_right + top * lens.pixel_down + half_across + half_down - lens.eye;
    axis_ = unit(to_patch);
    per_focus_ = 1 / length(to_patch);
    patch_radius_ = length(half_across + half_down);
  }

  // It may say yes to a sphere that no ray hits, but never says no to one that a ray does.
  __device__ bool may_touch(Sphere sphere) const {
    const Vector3 to_centre = sphere.centre() - eye_;
    const float along = dot(to_centre, axis_), aside = length(to_centre - along * axis_);
    const float way = along * per_focus_;  // This is 0 at the lens, and 1 at the patch.
    const float radius_there = fabsf(1 - way) * disc_radius_ + fabsf(way) * patch_radius_;
    // The beam's side slopes, so it comes closer to the centre than a cylinder of that radius would.
    const float slope = (disc_radius_ + patch_radius_) * per_focus_;
    return aside * sqrtf(fmaxf(1 - slope * slope, 0)) <= sphere.radius + radius_there + 0.001f;
  }

 private:
  Vector3 eye_, axis_;
  float disc_radius_, patch_radius_, per_focus_;
};

// The spheres that a beam may touch. The whole warp must make it, and each lane looks at every 32nd sphere.
class SpheresInBeam {
 public:
  static constexpr int most_warps = 16;

  __device__ SpheresInBeam(const World& world, const Beam& beam) {
    __shared__ int lists[most_warps][capacity];
    const int thread = threadIdx.y * patch_width + threadIdx.x, lane = thread % 32;
    list_ = lists[thread / 32];
    for (int first = 0; first < world.count; first += 32) {
      const int index = first + lane;
      const bool is_touched = index < world.count && beam.may_touch(world.spheres[index]);
      const unsigned place = ladder::compact(is_touched, count_);
      if (is_touched && place < capacity) list_[place] = index;
    }
    __syncwarp();
  }

  // The ray must be one of the beam's.
  __device__ Hit nearest(const World& world, const Ray& ray) const {
    if (count_ > capacity) return ThroughTree::nearest(world, ray);
    Hit hit;
    for (unsigned i = 0; i < count_; ++i) try_sphere(world, list_[i], ray, hit);
    return hit;
  }

 private:
  // An image of few pixels has wide beams. Past this many spheres, the tree is quicker.
  static constexpr unsigned capacity = 32;

  int* list_;
  unsigned count_ = 0;
};
