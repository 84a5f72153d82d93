// The cloud in a window. The pointer turns it.
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

class CloudView : public ladder::View {
 public:
  explicit CloudView(Lorenz& lorenz) : lorenz_(lorenz), first_(lorenz.starts) {
    if (lorenz.is_single()) throw ladder::UsageError("the viewer shows a cloud, so --size is at least 2");
    camera = {.target = {0, 0, 27}, .reach = 34, .turn = 0.35f, .tilt = 0};
    colors = ladder::ColorMap::ember();
    steps_per_frame = 6;
  }

  void step(int count, const ladder::RunRung& run_rung) override {
    lorenz_.steps = count;
    run_rung();
    lorenz_.starts = lorenz_.points;
  }

  void draw(const ladder::Canvas& canvas) const override {
    draw_cloud(canvas, first_, lorenz_.starts, lorenz_.count);
  }

 private:
  Lorenz& lorenz_;
  const Vector3* first_;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<CloudView>(static_cast<Lorenz&>(problem));
}
