#include <ladder/patch.hpp>

namespace ladder {
namespace {

constexpr int core = 1024;

Span span_round(int centre, int period, int steps) {
  const int length = core + 2 * steps;
  if (period <= length) return {0, period, 0, period};
  return {(centre - length / 2 + period) % period, length, steps, period};
}

}  // namespace

std::vector<Patch> patches_to_check(int width, int height, int steps, size_t planes) {
  std::vector<Patch> patches;
  for (const int half : {0, 1}) {
    const Span x = span_round(half * width / 2, width, steps),
               y = span_round(half * height / 2, height, steps);
    patches.push_back({x, y, Patch::Planes(planes, std::vector<double>(x.length * y.length))});
    if (x.margin == 0 && y.margin == 0) break;
  }
  return patches;
}

}  // namespace ladder
