// Life in a window. The pointer draws cells, or rubs them out.
#include <ladder/view.hpp>

#include "problem.hpp"

namespace {

__global__ void mark_cells(unsigned* words, Torus torus, ladder::Stroke stroke, float radius) {
  const int y = blockIdx.x;
  for (int word = threadIdx.x; word < torus.words; word += blockDim.x) {
    unsigned touched = 0;
    for (int x = 32 * word; x < min(32 * word + 32, torus.width); ++x) {
      const bool is_under_pointer = x == floorf(stroke.to.x) && y == floorf(-stroke.to.y);
      if (is_under_pointer || stroke.distance_to(x, y) < radius) touched |= 1u << x % 32;
    }
    unsigned& cells = words[torus.word_at(word, y)];
    cells = stroke.tool == 0 ? cells | touched : cells & ~touched;
  }
}

class LifeView : public ladder::GridView<Life> {
 public:
  explicit LifeView(ladder::Problem& problem) : GridView(problem) {
    simulation.keep_ages();
    tools = {"draw", "erase"};
    parameters = {{"brush, in cells", &brush_, 1, 40}};
  }

  void apply(const ladder::Stroke& stroke, const ladder::RunRung&) override {
    mark_cells<<<simulation.height, 32>>>(ladder::writable(simulation.start), simulation.torus, stroke,
                                          brush_ / 2);
  }

 private:
  float brush_ = 1;
};

}  // namespace

std::unique_ptr<ladder::View> ladder::make_view(Problem& problem) {
  return std::make_unique<LifeView>(problem);
}
