#include "window.hpp"

#include <SDL_opengl.h>
#include <imgui_impl_opengl2.h>

#include <ladder/errors.hpp>

#if __has_include(<imgui_impl_sdl2.h>)  // its name since version 1.89
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

namespace ladder {
namespace {

constexpr Uint32 least_frame_milliseconds = 25;

void require(bool has_worked) {
  if (has_worked) return;
  throw MachineError(std::string("cannot open a window: ") + SDL_GetError() +
                     "; ./ladder run with --output needs no window");
}

}  // namespace

Window::Window(const std::string& title) {
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  require(SDL_Init(SDL_INIT_VIDEO) == 0);
  // With no display, SDL settles for a window that nobody sees.
  const std::string driver = SDL_GetCurrentVideoDriver();
  SDL_SetError("no display answers");
  require(driver != "offscreen" && driver != "dummy");
  window_ = SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1100, 720,
                             SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  require(window_ != nullptr);
  SDL_SetWindowMinimumSize(window_, 500, 300);
  context_ = SDL_GL_CreateContext(window_);
  require(context_ != nullptr);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;  // Otherwise ImGui leaves a file in the user's folder.
  ImGui_ImplSDL2_InitForOpenGL(window_, context_);
  ImGui_ImplOpenGL2_Init();
  glGenTextures(1, &texture_);
}

Window::~Window() {
  ImGui_ImplOpenGL2_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
  SDL_GL_DeleteContext(context_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

bool Window::begin_frame() {
  const Uint32 spent = SDL_GetTicks() - frame_began_;
  if (spent < least_frame_milliseconds) SDL_Delay(least_frame_milliseconds - spent);
  frame_began_ = SDL_GetTicks();

  pressed_.clear();
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT) return false;
    ImGui_ImplSDL2_ProcessEvent(&event);
    if (event.type == SDL_KEYDOWN && !event.key.repeat) pressed_.insert(event.key.keysym.scancode);
  }
  ImGui_ImplOpenGL2_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  int x = 0, y = 0;
  SDL_GetMouseState(&x, &y);  // ImGui asks for the place on the screen, which goes stale if the pointer jumps
  ImGui::GetIO().MousePos = ImVec2(x, y);
  ImGui::NewFrame();
  return true;
}

void Window::end_frame() {
  ImGui::Render();
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
  SDL_GL_SwapWindow(window_);
}

ImTextureID Window::texture_of(const std::vector<Color>& pixels, int width, int height) {
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, width, height, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  return (ImTextureID)(intptr_t)texture_;  // NOLINT(performance-no-int-to-ptr): its type varies by version
}

bool Window::play(const std::vector<float>& samples, int rate) {
  const SDL_AudioSpec mono{.freq = rate, .format = AUDIO_F32SYS, .channels = 1, .samples = 512};
  if (speaker_ == 0 && SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
    speaker_ = SDL_OpenAudioDevice(nullptr, 0, &mono, nullptr, 0);
  if (speaker_ == 0) return false;
  SDL_ClearQueuedAudio(speaker_);
  SDL_QueueAudio(speaker_, samples.data(), samples.size() * sizeof(float));
  SDL_PauseAudioDevice(speaker_, 0);
  return true;
}

}  // namespace ladder
