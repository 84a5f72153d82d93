// A boid, and the constants of its world.
#pragma once

#include <ladder/vector3.hpp>

using ladder::Vector3;

// A boid takes 32 bytes, which is one sector.
struct Boid {
  Vector3 position, velocity;
};

constexpr float half_side = 100, side = 2 * half_side;  // of the cube, whose opposite faces are joined
constexpr float sight = 5;                              // how far cohesion and alignment reach
constexpr float elbow_room = 3;                         // how far separation reaches
constexpr float cohesion = 0.01f, separation = 0.1f, alignment = 0.1f;
constexpr float top_speed = 1, time_step = 0.2f;
