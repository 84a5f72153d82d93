// An SDL2 window with Dear ImGui in it, an image to show, and a speaker.
#pragma once

#include <SDL.h>
#include <imgui.h>

#include <ladder/color_maps.hpp>
#include <set>
#include <string>

namespace ladder {

class Window {
 public:
  // Throws MachineError if there is no display.
  explicit Window(const std::string& title);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  bool begin_frame();  // Returns false once the user has closed the window.
  void end_frame();
  bool was_pressed(SDL_Scancode key) const { return pressed_.contains(key); }  // since the last frame

  ImTextureID texture_of(const std::vector<Color>& pixels, int width, int height);

  // Plays the samples, replacing whatever is playing. Returns false if the machine has no speaker.
  bool play(const std::vector<float>& samples, int rate);

 private:
  SDL_Window* window_ = nullptr;
  SDL_GLContext context_ = nullptr;
  SDL_AudioDeviceID speaker_ = 0;
  unsigned texture_ = 0;
  Uint32 frame_began_ = 0;
  std::set<SDL_Scancode> pressed_;
};

}  // namespace ladder
