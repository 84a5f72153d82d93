// The waves in a window. The pointer drops sources, and draws metal and glass.
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

// Paints a material, except on the border. New metal has its Ez cleared, or it would keep that field for
// ever.
__global__ void lay_material(uint8_t* kinds, float* ez, Space space, ladder::Stroke stroke, uint8_t kind,
                             float radius) {
  const int y = blockIdx.x;
  for (int x = threadIdx.x; x < space.width; x += blockDim.x) {
    const size_t index = space.index_of(x, y);
    const bool is_touched = kind == lamp ? x == floorf(stroke.to.x) && y == floorf(-stroke.to.y)
                                         : stroke.distance_to(x, y) < radius;
    if (!is_touched || kinds[index] >= border) continue;
    kinds[index] = kind;
    if (kind == metal) ez[index] = 0;
  }
}

class WavesView : public ladder::GridView<Waves> {
 public:
  explicit WavesView(ladder::Problem& problem) : GridView(problem) {
    steps_per_frame = ladder::on_gpu ? 8 : 4;
    tools = {"source", "wall", "glass", "erase"};
    parameters = {{"wavelength", &simulation.wavelength, 8, 60}, {"index of glass", &index_, 1, 3}};
  }

  void step(int count, const ladder::RunRung& run_rung) override {
    const std::vector<Material> table = material_table(simulation.space.dt, index_);
    simulation.buffers.overwrite_input(simulation.space.table, table.data());
    GridView::step(count, run_rung);
  }

  void apply(const ladder::Stroke& stroke, const ladder::RunRung&) override {
    constexpr uint8_t kind_of_tool[] = {lamp, metal, glass, vacuum};
    const uint8_t kind = kind_of_tool[stroke.tool];
    if (kind == lamp && !stroke.begins) return;
    lay_material<<<simulation.height, 32>>>(ladder::writable(simulation.space.kinds),
                                            ladder::writable(simulation.start), simulation.space, stroke,
                                            kind, kind == metal ? 2 : 10);
  }

 private:
  float index_ = glass_index;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<WavesView>(problem);
}
