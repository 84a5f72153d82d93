// The fluid in a window. The pointer stirs it, and draws walls.
#include <algorithm>
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

enum Tool { stir, build, erase };

__global__ void touch_water(float* state, uint8_t* kinds, Tank tank, ladder::Stroke stroke, float radius) {
  const int y = blockIdx.x;
  for (int x = threadIdx.x; x < tank.width; x += blockDim.x) {
    const size_t cell = static_cast<size_t>(y) * tank.width + x;
    const float nearness = 1 - stroke.distance_to(x, y) / radius;
    if (nearness <= 0 || kinds[cell] != (stroke.tool == erase ? wall : water)) continue;

    // Stirring pulls the water towards the pointer's velocity, scaled to stay well under the speed of sound.
    const ladder::Vector3 moved = stroke.to - stroke.from;
    const float gearing = 1.5f * drive_speed / (length(moved) + 1);
    const Flow wanted = stroke.tool == stir ? Flow{1, gearing * moved.x, -gearing * moved.y} : Flow{1, 0, 0};
    for (int d = 0; d < directions; ++d) {
      float& f = state[d * tank.cells + cell];
      f += (stroke.tool == stir ? nearness : 1) * (equilibrium(wanted, d) - f);
    }
    if (stroke.tool != stir) kinds[cell] = stroke.tool == build ? wall : water;
  }
}

class FluidView : public ladder::GridView<Fluid> {
 public:
  explicit FluidView(ladder::Problem& problem)
      : GridView(problem), viscosity_((1 / simulation.tank.relaxation - 0.5f) / 3) {
    steps_per_frame = ladder::on_gpu ? 64 : 10;
    tools = {"stir", "wall", "erase"};
    parameters = {{"viscosity", &viscosity_, Fluid::least_viscosity, 0.2f}};
  }

  void step(int count, const ladder::RunRung& run_rung) override {
    simulation.tank.relaxation = Fluid::relaxation_for(viscosity_);
    GridView::step(count, run_rung);
  }

  void apply(const ladder::Stroke& stroke, const ladder::RunRung&) override {
    const float radius = std::max(1.5f, simulation.height / (stroke.tool == build ? 40.0f : 14.0f));
    touch_water<<<simulation.height, 32>>>(ladder::writable(simulation.start),
                                           ladder::writable(simulation.tank.kinds), simulation.tank, stroke,
                                           radius);
  }

 private:
  float viscosity_;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<FluidView>(problem);
}
