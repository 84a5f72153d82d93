// What the kernels see of a scene. Its spheres do not overlap, and the first is the ground. y is up.
#pragma once

#include <climits>
#include <ladder/vector3.hpp>

using ladder::unit;
using ladder::Vector3;

constexpr int most_bounces = 50;
constexpr float glass_index = 1.5f;

struct alignas(16) Sphere {
  float x, y, z, radius;

  __host__ __device__ Vector3 centre() const { return {x, y, z}; }
};

enum class Finish { matt, metal, glass };

struct Surface {
  Vector3 color;  // the share of red, green and blue that it sends on
  Finish finish;
  float fuzz;  // of a metal's reflection
};

// A box, and what is in it: the node of that index; or, if negative, the sphere ~index.
struct alignas(16) Branch {
  float x, y, z;
  int index;
  Vector3 half;  // of each side
};

struct Node {
  Branch left, right;
};

constexpr int no_branch = INT_MIN, deepest_tree = 32;

struct World {
  const Sphere* spheres;
  const Surface* surfaces;
  int count;
  const Node* nodes;  // a tree of all the spheres but the ground
  int root;
  Vector3 nadir, zenith;  // the sky's colours, which are the only light
};

// Rays go from anywhere on a disc round the eye, through a pixel's square on the plane that is in focus.
struct Lens {
  Vector3 eye, disc_right, disc_down;
  Vector3 corner, pixel_right, pixel_down;
  int width, height, samples;  // for each pixel
  unsigned seed;
};

// A path's own random numbers. They depend on nothing but its pixel and its number, so every rung traces the
// same paths, in whatever order.
class Dice {
 public:
  __host__ __device__ Dice(unsigned seed, unsigned pixel, unsigned sample)
      : state_(scrambled(scrambled(seed + sample) + pixel)) {}

  // From 0 up to 1.
  __host__ __device__ float roll() {
    return static_cast<float>(scrambled(state_ += 0x9e3779b9) >> 8) * 0x1p-24f;
  }

 private:
  // MurmurHash3's finaliser.
  __host__ __device__ static unsigned scrambled(unsigned x) {
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
  }

  unsigned state_;
};
