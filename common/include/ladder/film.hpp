// A simulation's --output: every frame for a GIF, and for any other picture file the last.
#pragma once

#include <functional>
#include <ladder/buffers.hpp>
#include <ladder/canvas.hpp>
#include <ladder/case.hpp>
#include <ladder/gif.hpp>

namespace ladder {

// --frames, if the output is a GIF, and otherwise 0. Throws UsageError if the output's name is no picture's,
// or if --frames was changed from `usual` to no purpose.
int gif_frames(const Case& chosen, int usual);

class Film {
 public:
  static constexpr const char* output_help = "The last frame as a PNG; or, named .gif, an animation";
  static Option frames_option();
  static bool is_animation(const std::string& path);

  // It takes no memory, and has no moments, unless the case has an output file.
  Film(const Case& chosen, const ColorMap& colors, const Camera& camera);

  bool is_wanted() const { return most_frames_ > 0; }

  // After which of `steps` steps to shoot: ascending, evenly spread, and ending with the last.
  std::vector<size_t> moments(size_t steps) const;

  // Adds a frame, on which `draw` launches its kernels.
  void shoot(const std::function<void(const Canvas&)>& draw);

  void save(const std::string& path) const;

 private:
  size_t most_frames_ = 0;
  DeviceMemory memory_;
  Canvas canvas_{};
  Animation shot_;
};

}  // namespace ladder
