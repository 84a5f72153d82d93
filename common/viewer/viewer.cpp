// What the window shows: a panel of controls at the left, and the image.
#include <cmath>
#include <cstdio>
#include <harness/viewing.hpp>
#include <ladder/files.hpp>

#include "reloader.hpp"
#include "session.hpp"
#include "window.hpp"

namespace ladder {
namespace {

constexpr float panel_width = 300;
constexpr float points_per_pixel = on_gpu ? 1 : 2;  // The simulator draws a quarter as many pixels.
constexpr ImGuiWindowFlags pinned =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

class Viewer {
 public:
  Viewer(const Lesson& lesson, const Options& options)
      : session_(lesson, options), window_(lesson.description.title) {
    std::fputs(describe_inputs().c_str(), stdout);
  }

  void run() {
    while (window_.begin_frame() && !is_pressed(SDL_SCANCODE_ESCAPE)) {
      if (const auto rungs = reloader_.poll()) session_.take_rungs(*rungs);
      show_panel();
      if (!is_paused_) session_.step(session_.view().steps_per_frame);
      show_picture();
      show_notice();
      std::vector<float>& sound = session_.view().sound;
      if (!sound.empty()) is_mute_ = !window_.play(std::exchange(sound, {}), session_.view().sound_rate);
      window_.end_frame();
    }
  }

 private:
  bool is_pressed(SDL_Scancode key) const {
    return window_.was_pressed(key) && !ImGui::GetIO().WantTextInput;
  }

  void show_panel() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({panel_width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("controls", nullptr, pinned);
    ImGui::PushItemWidth(panel_width / 2);
    show_transport();
    show_tools();
    show_rungs();
    ImGui::PopItemWidth();
    ImGui::End();
  }

  void show_transport() {
    const ImVec2 button(88, 0);
    is_paused_ ^=
        ImGui::Button(is_paused_ ? "Run###run" : "Pause###run", button) | is_pressed(SDL_SCANCODE_SPACE);
    ImGui::SameLine();
    if (ImGui::Button("Step", button)) {
      is_paused_ = true;
      session_.step(1);
    }
    ImGui::SameLine();
    if (ImGui::Button("Restart", button)) session_.restart();
    ImGui::SliderInt("steps a frame", &session_.view().steps_per_frame, 1, on_gpu ? 1024 : 64, "%d",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    ImGui::Text("Step %lld", session_.steps_taken);
    if (!session_.view().caption.empty()) ImGui::TextUnformatted(session_.view().caption.c_str());
  }

  void show_tools() {
    const View& view = session_.view();
    ImGui::Separator();
    for (size_t tool = 0; tool < view.tools.size(); ++tool) {
      if (tool > 0) ImGui::SameLine();
      ImGui::RadioButton(view.tools[tool], &session_.tool, static_cast<int>(tool));
    }
    for (const Parameter& parameter : view.parameters) {
      ImGui::SliderFloat(parameter.name, parameter.value, parameter.least, parameter.most, "%.3f",
                         ImGuiSliderFlags_AlwaysClamp);
    }
    ImGui::TextWrapped("The left button %s, the right pans, and the wheel zooms. Space pauses.",
                       !view.tools.empty() ? "uses the tool"
                       : view.turns        ? "rotates the view"
                                           : "pans too");
    if (is_mute_)
      ImGui::TextWrapped("There is no speaker. The drum and audio_filter can write a .wav instead.");
  }

  void show_rungs() {
    ImGui::Separator();
    for (size_t i = 0; i < session_.choices.size(); ++i) {
      const Session::Choice& choice = session_.choices[i];
      ImGui::RadioButton(choice.rung.name.c_str(), &session_.chosen, static_cast<int>(i));
      if (!choice.refusal.empty()) {
        ImGui::TextDisabled("    %s", choice.refusal.c_str());
      } else if (choice.milliseconds_per_step > 0) {
        ImGui::SameLine(panel_width - 115);
        ImGui::Text("%11.1f us", 1000 * choice.milliseconds_per_step);
      }
    }
    ImGui::TextWrapped(on_gpu ? "Times are for a step, by the host's clock."
                              : "Times are for a step on the CPU back end, and say nothing about a GPU.");
  }

  void show_picture() {
    const ImVec2 size(ImGui::GetIO().DisplaySize.x - panel_width, ImGui::GetIO().DisplaySize.y);
    const int width = static_cast<int>(size.x / points_per_pixel),
              height = static_cast<int>(size.y / points_per_pixel);
    if (width < 1 || height < 1) return;
    ImGui::SetNextWindowPos({panel_width, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::Begin("picture", nullptr,
                 pinned | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::SetCursorPos({0, 0});
    ImGui::InvisibleButton("pointer", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    follow_pointer();
    ImGui::GetForegroundDrawList()->AddImage(
        window_.texture_of(session_.picture(width, height), width, height), {panel_width, 0},
        ImGui::GetIO().DisplaySize);
    ImGui::End();
  }

  // Draws the reloader's notice on top of the image, while the simulation keeps running.
  void show_notice() {
    const char* text = reloader_.notice.c_str();
    if (*text == '\0') return;
    constexpr float margin = 8;
    const float right = ImGui::GetIO().DisplaySize.x, width = right - panel_width - 2 * margin;
    ImDrawList* marks = ImGui::GetForegroundDrawList();
    marks->AddRectFilled({panel_width, 0},
                         {right, ImGui::CalcTextSize(text, nullptr, false, width).y + 2 * margin},
                         IM_COL32(96, 16, 16, 255));
    marks->AddText(nullptr, 0, {panel_width + margin, margin}, IM_COL32_WHITE, text, nullptr, width);
  }

  void follow_pointer() {
    const ImGuiIO& io = ImGui::GetIO();
    const Session::Place at{(io.MousePos.x - panel_width) / points_per_pixel,
                            io.MousePos.y / points_per_pixel};
    const bool begins = ImGui::IsItemActivated();
    const Session::Place from = std::exchange(pointer_, at), start = begins ? at : from;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) session_.zoom(at, std::pow(1.25f, io.MouseWheel));
    if (ImGui::IsItemActive() && io.MouseDown[ImGuiMouseButton_Left]) session_.drag(start, at, begins);
    if (ImGui::IsItemActive() && io.MouseDown[ImGuiMouseButton_Right]) session_.pan(start, at);
  }

  Session session_;  // Declared before the window, so that a bad option or file opens no window.
  Window window_;
  Reloader reloader_;
  Session::Place pointer_{};
  bool is_paused_ = false, is_mute_ = false;
};

}  // namespace

bool run_if_viewed(const Lesson& lesson, const Options& options) {
  if (!Reloader::takes(lesson)) Viewer(lesson, options).run();
  return true;
}

}  // namespace ladder
