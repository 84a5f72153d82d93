// The flock in a window. The pointer turns the cube.
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

class FlockView : public ladder::View {
 public:
  explicit FlockView(Flock& flock) : flock_(flock), spare_(flock.buffers.output<Boid>("spare", flock.count)) {
    camera = {.target = {}, .reach = 175, .turn = 0.45f, .tilt = 0.35f};
    colors = ladder::ColorMap::wheel();
    steps_per_frame = 2;
  }

  void step(int count, const ladder::RunRung& run_rung) override {
    for (int i = 0; i < count; ++i) {
      run_rung();
      flock_.boids = flock_.next;
      std::swap(flock_.next, spare_);
    }
  }

  void draw(const ladder::Canvas& canvas) const override { draw_flock(canvas, flock_.boids, flock_.count); }

 private:
  Flock& flock_;
  Boid* spare_;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<FlockView>(static_cast<Flock&>(problem));
}
