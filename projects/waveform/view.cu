// The plot in a window. Every frame is worked out afresh from the samples, so it can show any stretch.
#include <algorithm>
#include <ladder/signal.hpp>
#include <ladder/sound.hpp>
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

// The camera's floats cannot tell 2^28 places apart. So each frame applies the camera's movement to the plot,
// which uses doubles, and then resets the camera to at_rest.
constexpr ladder::Camera at_rest{.target = {}, .reach = 1000, .turn = 0, .tilt = 0, .aspect = 0};

class WaveformView : public ladder::View {
 public:
  explicit WaveformView(ladder::Problem& problem)
      : waveform_(static_cast<Waveform&>(problem)), plot_(waveform_.plot), lowpass_(waveform_.rate / 40.0f) {
    camera = at_rest;
    is_in_full_color = true;
    sound_rate = waveform_.rate;
    tools = {"play", "play filtered"};
    parameters = {{"low-pass, Hz", &lowpass_, sound_rate / 200.0f, sound_rate / 4.0f}};
  }

  void render(const ladder::Canvas& canvas, const ladder::RunRung& run_rung) override {
    follow(canvas);
    if (!ranges_ || plot_.columns != canvas.width)
      ranges_ = ladder::allocate_device(canvas.width * sizeof(Range));
    plot_.columns = canvas.width;
    plot_.ranges = static_cast<Range*>(ranges_.get());
    run_rung();
    const Range shown = waveform_.shown();
    waveform_.draw(canvas.pixels, canvas.height, shown,
                   {column_at(played_from_), column_at(played_to_), played_color_});
    caption = "Samples " + std::to_string(std::lround(plot_.from)) + " to " +
              std::to_string(std::lround(plot_.to)) + ",\nfrom " + std::to_string(shown.low) + " to " +
              std::to_string(shown.high);
  }

  // The plain and the filtered sound get the same gain, so you can hear what the filter removes.
  void apply(const ladder::Stroke& stroke, const ladder::RunRung&) override {
    if (!stroke.begins) return;
    const auto first = static_cast<size_t>(std::clamp(place_at(stroke.to.x), 0.0, last()));
    const size_t count = std::min<size_t>(plot_.count - first, size_t{seconds_played} * sound_rate);
    sound = ladder::at_full_volume(ladder::download(plot_.samples + first, count));
    if (stroke.tool == 1)
      sound = ladder::filtered(sound, ladder::windowed_sinc({0, lowpass_ / sound_rate}, 255));
    played_from_ = static_cast<double>(first);
    played_to_ = static_cast<double>(first + count);
    played_color_ = stroke.tool == 1 ? 0x739e00 : 0x009fe6;
  }

 private:
  static constexpr int seconds_played = 4;

  double last() const { return static_cast<double>(plot_.count - 1); }
  double place_at(float x) const { return std::lerp(plot_.from, plot_.to, (x / at_rest.reach + 1.0) / 2); }
  int column_at(double place) const {
    return static_cast<int>(std::clamp((place - plot_.from) / (plot_.to - plot_.from + 1e-9), 0.0, 1.0) *
                            plot_.columns);
  }

  void follow(const ladder::Canvas& canvas) {
    if (camera.reach == at_rest.reach && camera.target.x == 0) return;
    const double from = place_at(canvas.place_of(0, 0).x), to = place_at(canvas.place_of(canvas.width, 0).x);
    const double length = std::min(std::max(to - from, 4.0), last());
    const bool is_too_close = to - from < 4;
    plot_.from = std::clamp(is_too_close ? plot_.from : from, 0.0, last() - length);
    plot_.to = std::min(plot_.from + length, last());
    camera = at_rest;
  }

  Waveform& waveform_;
  Plot& plot_;
  ladder::DeviceMemory ranges_;
  float lowpass_;
  double played_from_ = 0, played_to_ = 0;
  unsigned played_color_ = 0;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<WaveformView>(problem);
}
