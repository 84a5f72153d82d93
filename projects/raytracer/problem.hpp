// An image of spheres under a sky. A pixel is the mean of its paths' light, with no gamma.
#pragma once

#include <array>
#include <ladder/exercise.hpp>

#include "scene.hpp"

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
  void rehearse(const ladder::RunRung& run_rung) override;
  void write_output(const std::string& path) const override;

 private:
  struct Expected {
    int pixel;
    std::array<double, 3> color;
  };

  size_t pixel_count() const { return static_cast<size_t>(lens.width) * lens.height; }

  ladder::Mistake find_wrong_pixel(const std::vector<Vector3>& got) const;

  Scene scene_;
  std::vector<Vector3> plain_;      // all pixels: the host's if it has them, and otherwise a plain kernel's
  std::vector<Expected> expected_;  // of all pixels, or of some that are spread over the image
};
