// How a project joins `./ladder view`. Its view.cu derives from View, and defines make_view.
#pragma once

#include <ladder/canvas.hpp>
#include <ladder/color_maps.hpp>
#include <ladder/problem.hpp>
#include <ladder/sound.hpp>
#include <memory>

namespace ladder {

// A move of the pointer with its button down, in the camera's space.
struct Stroke {
  Vector3 from, to;
  int tool;  // its place in View::tools
  bool begins;

  // Returns the distance from the stroke to the centre of cell (x, y) of a painted grid.
  __host__ __device__ float distance_to(int x, int y) const {
    const Vector3 along = to - from, offset = Vector3{x + 0.5f, -y - 0.5f, from.z} - from;
    const float part = fminf(fmaxf(dot(offset, along) / (dot(along, along) + 1e-6f), 0), 1);
    return length(offset - part * along);
  }
};

struct Parameter {
  const char* name;
  float* value;
  float least, most;
};

class View {
 public:
  virtual ~View() = default;

  virtual void step(int /*count*/, const RunRung& /*run_rung*/) {}
  virtual void draw(const Canvas& /*canvas*/) const {}
  // A project whose rung makes the image overrides render instead of draw.
  virtual void render(const Canvas& canvas, const RunRung& /*run_rung*/) { draw(canvas); }
  virtual void apply(const Stroke& /*stroke*/, const RunRung& /*run_rung*/) {}

  Camera camera{};
  ColorMap colors;
  int steps_per_frame = 1;
  // The canvas holds colours, with red in the lowest byte, instead of palette indices.
  bool is_in_full_color = false;
  // With no tools, dragging turns the camera if this is true, and pans if not.
  bool turns = true;
  std::vector<const char*> tools;
  std::vector<Parameter> parameters;  // each gets a slider
  std::vector<float> sound;           // the window plays what is put here
  int sound_rate = sample_rate;
  std::string caption;
};

std::unique_ptr<View> make_view(Problem& problem);

// Makes an input writable, so that the mouse can change it. The viewer checks no rung.
template <class T>
T* writable(const T* input) {
  return const_cast<T*>(input);
}

// A base class for the view of a Simulation.
template <class SimulationType>
class GridView : public View {
 public:
  explicit GridView(Problem& problem) : simulation(static_cast<SimulationType&>(problem)) {
    camera = simulation.camera();
    colors = simulation.colors();
  }

  void step(int count, const RunRung& run_rung) override { simulation.advance(count, run_rung); }
  void draw(const Canvas& canvas) const override { simulation.draw(canvas); }

 protected:
  SimulationType& simulation;
};

}  // namespace ladder
