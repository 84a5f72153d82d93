// A shader in a window. Panning and zooming change the coordinates that are passed to the shader.
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

class ShaderView : public ladder::View {
 public:
  explicit ShaderView(ladder::Problem& problem) : frame_(static_cast<Shading&>(problem).frame) {
    camera = {.target = {}, .reach = scale, .turn = 0, .tilt = pi / 2, .aspect = 1};
    is_in_full_color = true;
    turns = false;
    steps_per_frame = ladder::on_gpu ? 1 : 4;  // the simulator draws fewer frames in a second
  }

  void step(int count, const ladder::RunRung&) override { frame_.time += count / 40.0f; }

  void render(const ladder::Canvas& canvas, const ladder::RunRung& run_rung) override {
    const Vector3 corner = canvas.place_of(0, 0), far = canvas.place_of(0, canvas.height);
    frame_ = {canvas.pixels,
              canvas.width,
              canvas.height,
              {corner.x / scale, corner.y / scale},
              (corner.y - far.y) / scale / canvas.height,
              frame_.time,
              frame_.photo};
    run_rung();
    caption = "time = " + std::to_string(frame_.time);
  }

 private:
  static constexpr float scale = 10000;  // the camera stops at a reach of 1

  Frame& frame_;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<ShaderView>(problem);
}
