// Records a simulation's --output: every frame for a GIF, or the last frame for any other image file.
#pragma once

#include <functional>
#include <ladder/buffers.hpp>
#include <ladder/canvas.hpp>
#include <ladder/case.hpp>
#include <ladder/gif.hpp>

namespace ladder {

// Returns --frames if the output is a GIF, and otherwise 0. Throws UsageError if the output is not named as
// an image, or if --frames differs from `usual` with no GIF to write.
int gif_frames(const Case& chosen, int usual);

class Film {
 public:
  static constexpr const char* output_help = "Where to write the last frame (.png) or an animation (.gif)";
  static Option frames_option();
  static bool is_animation(const std::string& path);

  // A film allocates no memory and records no frames unless the case has an output file.
  Film(const Case& chosen, const ColorMap& colors, const Camera& camera);

  bool is_wanted() const { return most_frames_ > 0; }

  // Returns the steps after which to record a frame: ascending, evenly spread, and ending with the last.
  std::vector<size_t> moments(size_t steps) const;

  // Records a frame. `draw` launches the kernels that draw it.
  void shoot(const std::function<void(const Canvas&)>& draw);

  void save(const std::string& path) const;

 private:
  size_t most_frames_ = 0;
  DeviceMemory memory_;
  Canvas canvas_{};
  Animation shot_;
};

}  // namespace ladder
