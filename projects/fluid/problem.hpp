// A fluid by the lattice Boltzmann method. The state is nine planes of floats, one for each direction.
#pragma once

#include <ladder/simulation.hpp>

#include "lattice.hpp"

// What stays the same from step to step.
struct Tank {
  int width, height;
  size_t cells;
  const uint8_t* kinds;
  float relaxation;  // from 0 to 2; a larger value makes the fluid less viscous
};

class Fluid : public ladder::SimulationOf<float> {
 public:
  static constexpr float least_viscosity = 0.0079f;  // below it, ripples of a cell's size grow
  static float relaxation_for(double viscosity) { return static_cast<float>(1 / (3 * viscosity + 0.5)); }

  Tank tank;

  static ladder::Description describe();
  explicit Fluid(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  void write_own_output(const std::string& option, const std::string& path) const override;
  void draw(const ladder::Canvas& canvas) const override;  // in picture.cu

 private:
  void solve(ladder::Patch& patch) const override;
  std::vector<float> last_u() const;

  std::string scene_;
  std::vector<uint8_t> kinds_;
  double length_;  // the length in the Reynolds number
};
