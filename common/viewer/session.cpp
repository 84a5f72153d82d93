#include "session.hpp"

#include <algorithm>
#include <chrono>
#include <harness/case_run.hpp>
#include <harness/machine.hpp>
#include <harness/plan.hpp>
#include <numbers>
#include <simulation/framebuffer.hpp>
#include <utility>

namespace ladder {
namespace {

constexpr unsigned inks = 256;

Case case_to_view(const Description& description, const Options& options) {
  if (options.check || options.sweep || options.shapes || options.record || !options.outputs().empty() ||
      !options.json_file.empty() || options.blocks.size() > 1) {
    throw UsageError(
        "--check, --sweep, --shapes, --record, --output, --json and several blocks are for ./ladder run");
  }
  open_device();
  Case chosen = plan_view(description, options);
  require_memory_for(chosen, description);
  return chosen;
}

}  // namespace

Session::Session(const Lesson& lesson, const Options& options)
    : lesson_(lesson),
      case_(case_to_view(lesson.description, options)),
      block_(options.blocks.empty() ? 0 : options.blocks[0]) {
  for (const Rung& rung : lesson.rungs) {
    if (!rung.ends_on_host && options.selects(rung)) choices.push_back({rung});
  }
  if (choices.empty()) throw UsageError("the viewer runs kernels, and --rung names none");
  const auto is_quickest = [&](const Choice& choice) {
    return !on_gpu && choice.rung.name == lesson.description.plays_on_cpu;
  };
  chosen = quickest_ =
      static_cast<int>(std::find_if(choices.begin(), choices.end() - 1, is_quickest) - choices.begin());
  restart();
}

void Session::restart() {
  view_.reset();
  problem_.reset();  // Free the old problem first, since two may not fit.
  problem_ = lesson_.make_problem(case_);
  view_ = make_view(*problem_);
  steps_taken = 0;
}

// If the chosen rung skips the case, the rung before it is tried.
void Session::with_rung(const std::function<void(const RunRung&)>& action) {
  for (size_t tries = 0; tries < choices.size(); ++tries) {
    const Rung& rung = choices[chosen].rung;
    try {
      const unsigned block = block_ ? block_ : rung.blocks.usual();
      skip_unless_taken(rung, block);
      return action([&] { run_to_completion([&] { rung.launch(*problem_, block); }); });
    } catch (const Skip& skip) {
      choices[chosen].refusal = skip.what();
      chosen = static_cast<int>((chosen + choices.size() - 1) % choices.size());
    }
  }
  throw UsageError("no rung takes this case: " + choices[chosen].refusal);
}

void Session::with_timed_rung(int steps, const std::function<void(const RunRung&)>& action) {
  std::chrono::duration<double, std::milli> spent{};
  with_rung([&](const RunRung& run_rung) {
    action([&] {
      check(cudaDeviceSynchronize());
      const auto start = std::chrono::steady_clock::now();
      run_rung();
      spent += std::chrono::steady_clock::now() - start;
    });
  });
  if (spent.count() == 0) return;
  double& shown = choices[chosen].milliseconds_per_step;
  shown += (shown == 0 ? 1 : 0.1) * (spent.count() / steps - shown);  // smoothed, so that it can be read
}

void Session::step(int count) {
  with_timed_rung(count, [&](const RunRung& run_rung) { view_->step(count, run_rung); });
  steps_taken += count;
}

void Session::take_rungs(const std::vector<Rung>& rungs) {
  for (Choice& choice : choices) {
    const auto same = std::ranges::find(rungs, choice.rung.name, &Rung::name);
    if (same != rungs.end()) choice = {*same};
  }
}

// The camera's whole frame must fit, however wide the window is.
Canvas Session::canvas() const {
  Camera camera = view_->camera;
  camera.reach *= std::max(1.0f, camera.aspect * static_cast<float>(width_) / static_cast<float>(height_));
  return canvas_of(static_cast<unsigned*>(pixels_.get()), {width_, height_, 1, inks}, camera);
}

const std::vector<Color>& Session::picture(int width, int height) {
  if (!pixels_ || width != width_ || height != height_)
    pixels_ = allocate_device(sizeof(unsigned) * width * height);
  width_ = width;
  height_ = height;
  std::vector<unsigned> drawn;
  with_timed_rung(1, [&](const RunRung& run_rung) {
    drawn = pixels_after(canvas(), [&](const Canvas& blank) { view_->render(blank, run_rung); });
  });
  const auto palette = view_->is_in_full_color ? std::vector<Color>() : palette_of(view_->colors, inks);
  picture_.resize(drawn.size());
  std::transform(drawn.begin(), drawn.end(), picture_.begin(), [&](unsigned pixel) {
    return palette.empty() ? Color{uint8_t(pixel), uint8_t(pixel >> 8), uint8_t(pixel >> 16)}
                           : palette[pixel % inks];
  });
  return picture_;
}

void Session::drag(Place from, Place to, bool begins) {
  if (view_->tools.empty() && !view_->turns) return pan(from, to);
  if (view_->tools.empty()) {
    constexpr float half_turn = std::numbers::pi_v<float>;
    Camera& camera = view_->camera;
    camera.turn -= half_turn * (to.x - from.x) / static_cast<float>(width_);
    camera.tilt = std::clamp(camera.tilt + half_turn * (to.y - from.y) / static_cast<float>(width_),
                             -half_turn / 2, half_turn / 2);
    return;
  }
  const Stroke stroke{canvas().place_of(from.x, from.y), canvas().place_of(to.x, to.y), tool, begins};
  // A stroke may take thousands of steps. In the simulator, the other rungs would freeze the window.
  const int watched = std::exchange(chosen, on_gpu ? chosen : quickest_);
  with_rung([&](const RunRung& run_rung) { view_->apply(stroke, run_rung); });
  chosen = watched;
}

void Session::pan(Place from, Place to) {
  view_->camera.target += canvas().place_of(from.x, from.y) - canvas().place_of(to.x, to.y);
}

// Zooms so that the point under the pointer stays in place.
void Session::zoom(Place at, float factor) {
  const Vector3 held = canvas().place_of(at.x, at.y);
  view_->camera.reach = std::clamp(view_->camera.reach / factor, 1.0f, 1e6f);
  view_->camera.target += held - canvas().place_of(at.x, at.y);
}

}  // namespace ladder
