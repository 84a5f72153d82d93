// The cases on which matrix products are run.
#include <ladder/problems/matmul.hpp>

namespace ladder {
namespace {

std::string name_of(const Case& c) {
  const std::vector<size_t>& extents = c.size.extents;
  return extents[0] == extents[1] && extents[1] == extents[2] ? std::to_string(extents[0]) : c.size.text();
}

Footprint footprint_of(const Case& c) {
  const auto m = static_cast<double>(c.size.extents[0]), n = static_cast<double>(c.size.extents[1]),
             k = static_cast<double>(c.size.extents[2]);
  return {sizeof(float) * (m * k + k * n + m * n), sizeof(float) * (k * n + m * n)};
}

}  // namespace

Case cube(size_t extent) { return {{extent, extent, extent}}; }

const Case& limited_on_cpu(const Case& chosen, size_t most_k) {
  if (on_gpu || is_predicted() || chosen.size.extents[2] <= most_k) return chosen;
  throw UsageError("--size " + chosen.size.text() + ": without a GPU, K is at most " +
                   std::to_string(most_k));
}

Sweep sweep_of_cubes() {
  Sweep sweep{.at_each_block = cube(4096), .blocks = {}};
  for (const size_t extent : {256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192})
    sweep.sizes.push_back(cube(extent));
  return sweep;
}

Description Matmul::describe() {
  std::vector<Case> awkward{{{2, 4, 3}, {{"--values", "counting"}}},
                            {{64, 64, 64}, {{"--values", "identity"}}}};
  const Size sizes[] = {{1, 1, 1},      {33, 33, 33}, {100, 100, 100}, {35, 79, 19},
                        {129, 257, 17}, {1, 1, 4099}, {4099, 1, 2},    {1, 4099, 2}};
  for (const Size& size : sizes) awkward.push_back({size});
  return {.name = "matmul",
          .title = "Matrix product in fp32",
          .standard = {{{4096, 4096, 4096}}},
          .most_on_cpu = two_to_the(27),
          .awkward = awkward,
          .options = {MatrixValues::option()},
          .score = Score::flops(),
          .naming = {name_of},
          .footprint_of = footprint_of,
          .explained = {128, 128, 64}};
}

}  // namespace ladder
