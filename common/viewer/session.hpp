// All of the viewer but its window: a project's view, the rung that steps it, and the camera.
#pragma once

#include <harness/options.hpp>
#include <ladder/view.hpp>

namespace ladder {

class Session {
 public:
  struct Choice {
    Rung rung;
    double milliseconds_per_step = 0;  // a moving average; 0 until the rung has run
    std::string refusal{};             // why it skipped itself
  };
  struct Place {  // on the image, in pixels
    float x, y;
  };

  // Throws UsageError.
  Session(const Lesson& lesson, const Options& options);

  void restart();
  void step(int count);
  void take_rungs(const std::vector<Rung>& rungs);  // Replaces the rungs that have the same names.

  // Returns RGB pixels, in rows from the top. A Place refers to the last image returned.
  const std::vector<Color>& picture(int width, int height);

  void drag(Place from, Place to, bool begins);  // with the chosen tool
  void pan(Place from, Place to);
  void zoom(Place at, float factor);

  View& view() { return *view_; }

  std::vector<Choice> choices;
  int chosen = 0, tool = 0;
  long long steps_taken = 0;

 private:
  void with_rung(const std::function<void(const RunRung&)>& action);
  void with_timed_rung(int steps, const std::function<void(const RunRung&)>& action);
  Canvas canvas() const;

  const Lesson& lesson_;
  Case case_;
  unsigned block_;    // 0 means each rung's usual block size
  int quickest_ = 0;  // the index of the quickest choice on this back end
  std::unique_ptr<Problem> problem_;
  std::unique_ptr<View> view_;
  int width_ = 1, height_ = 1;
  DeviceMemory pixels_;
  std::vector<Color> picture_;
};

}  // namespace ladder
