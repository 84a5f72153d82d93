// A drum's skin and the air in a pipe obey one wave equation. They differ in their edges and their drive.
#pragma once

#include <cstdint>
#include <ladder/case.hpp>
#include <vector>

// A still spot is always 0. In a drum it clamps the skin, and counts as a neighbour. In a pipe it is a wall,
// and does not count.
enum class Role : uint8_t { still, moving, reed };

struct alignas(8) Spot {
  float keep = 0;  // the share of its velocity that it keeps at each step
  uint8_t neighbours = 4;
  Role role = Role::still;
};

constexpr double most_courant = 0.64;  // 1/sqrt(2), less what the viscosity takes

// Below this drop in pressure, a reed's flow is in proportion to the drop. Above it, the flow grows as the
// drop's square root.
constexpr float smooth_drop = 0.1f;

struct Medium {
  float courant_squared;  // the Courant number is how many cells a wave crosses in a step
  float viscosity;        // damps high notes more than low ones
  float breath = 0;       // the mouth's pressure on a reed, where 1 would shut it
  float reed_flow = 0;
};

// The spots round the grid's edge are still, so that any other has four neighbours in the grid.
struct Instrument {
  int width, height;
  Medium medium;
  std::vector<Spot> spots;
  std::vector<float> velocities;  // at the start
  int microphone;                 // the spot whose velocity is the sound
  double pitch;                   // of its lowest note, in Hz, by theory

  // Adds a stick's blow, at a place in cells, to a plane of velocities. Returns whether it hit anything.
  bool strike(double x, double y, float* velocity) const;
};

// Throws UsageError.
Instrument instrument_for(const ladder::Case& chosen);
