// Maxwell's equations in a plane. The state is three planes of floats: Ez, Hx and Hy.
// Distances are in cells, and light crosses a cell in a time of 1.
#pragma once

#include <ladder/simulation.hpp>

#include "materials.hpp"

// What stays the same from step to step.
struct Space {
  int width, height;
  float dt;
  const uint8_t* kinds;
  const Material* table;

  __host__ __device__ size_t index_of(int x, int y) const { return static_cast<size_t>(y) * width + x; }
};

template <class T>
struct Fields {
  __host__ __device__ Fields(T* state, const Space& space)
      : ez(state), hx(ez + space.index_of(0, space.height)), hy(hx + space.index_of(0, space.height)) {}

  T *ez, *hx, *hy;
};

class Waves : public ladder::SimulationOf<float> {
 public:
  Space space;
  float wavelength;

  float source_at(int step) const;  // `step` counts from the rung's first step

  static ladder::Description describe();
  explicit Waves(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  void write_own_output(const std::string& option, const std::string& path) const override;
  void draw(const ladder::Canvas& canvas) const override;  // in picture.cu

 private:
  void solve(ladder::Patch& patch) const override;

  std::string scene_;
  std::vector<uint8_t> kinds_;
  std::vector<Material> table_;
};
