// A picture of spheres under a sky. A pixel is the mean of its paths' light, with no gamma.
#pragma once

#include <array>
#include <ladder/exercise.hpp>

#include "world.hpp"

class Render : public ladder::Problem {
 public:
  World world;
  Lens lens;
  Vector3* pixels;

  static ladder::Description describe();
  explicit Render(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void write_output(const std::string& path) const override;

 private:
  struct Expected {
    int pixel;
    std::array<double, 3> color;
  };

  size_t pixel_count() const { return static_cast<size_t>(lens.width) * lens.height; }

  std::vector<Expected> expected_;  // of all pixels, or of some that are spread over the picture
};
