// The drum in a window. A click strikes it. You hear the strike at full speed, and see it in slow motion.
#include <ladder/sound.hpp>
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

class DrumView : public ladder::GridView<Drum> {
 public:
  explicit DrumView(ladder::Problem& problem) : GridView(problem) {
    Medium& medium = simulation.body.medium;
    steps_per_frame = 2;
    tools = {"strike"};
    // These two parameters have names because nvcc 13 crashes on a ?: between two temporaries in the list.
    const ladder::Parameter breath{"breath", &medium.breath, 0, 0.9f};
    const ladder::Parameter tension{"tension", &medium.courant_squared, 0.01f, most_courant * most_courant};
    parameters = {medium.reed_flow > 0 ? breath : tension, {"viscosity", &medium.viscosity, 0.01f, 0.1f}};
  }

  void apply(const ladder::Stroke& stroke, const ladder::RunRung& run_rung) override {
    if (!stroke.begins) return;
    std::vector<float> state = ladder::download(simulation.start, 2 * simulation.cells());
    if (!simulation.instrument.strike(stroke.to.x - 0.5, -stroke.to.y - 0.5, &state[simulation.cells()]))
      return;
    simulation.buffers.overwrite_input(simulation.start, state.data());

    simulation.listens = true;
    simulation.advance(ladder::sample_rate / (ladder::on_gpu ? 1 : 3), run_rung);
    simulation.listens = false;
    sound = ladder::at_full_volume(std::exchange(simulation.sound, {}));
    for (size_t i = 0; i < fade; ++i)
      sound[sound.size() - 1 - i] *= static_cast<float>(i) / fade;  // a sudden end would click
    simulation.buffers.overwrite_input(simulation.start, state.data());
  }

 private:
  static constexpr size_t fade = ladder::sample_rate / 20;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<DrumView>(problem);
}
