// One frame of a shader: a function from a place, a time and a photo to a colour.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/reel.hpp>

#include "playground.hpp"

enum class Shader { scene, ripples, mine };

struct Frame {
  unsigned* pixels;  // red is the lowest byte, and the highest is 0
  int width, height;
  Place corner;  // at the top left
  float pixel_size, time;
  Photo photo;
};

void draw_plainly(Shader shader, const Frame& frame);  // in picture.cu

class Shading : public ladder::Problem {
 public:
  Shader shader;
  Frame frame;

  static ladder::Description describe();
  explicit Shading(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  bool play(const ladder::RunRung& run_rung) override;
  void write_output(const std::string& path) const override;

 private:
  size_t pixel_count() const { return static_cast<size_t>(frame.width) * frame.height; }
  ladder::Image result() const;

  int frames_;  // of the GIF, if there is to be one
  std::vector<unsigned> expected_;
  ladder::Reel reel_;
};
