// The sizes that --check tries.
#include <ladder/case.hpp>
#include <ladder/device.hpp>

namespace ladder {

std::vector<Case> awkward_lengths() {
  std::vector<Case> cases;
  for (const size_t length : {1, 2, 3, 15, 17, 31, 33, 255, 256, 257, 513, 1023, 1025, 4099, 16385, 50021}) {
    cases.push_back({{length}});
  }
  // A GPU has so many threads that only this length makes a grid-stride loop repeat.
  if (on_gpu) cases.push_back({{1200007}});
  return cases;
}

std::vector<Case> awkward_shapes() {
  const Size shapes[] = {{1, 1},  {1, 7},   {3, 3},     {1, 33},    {33, 1},
                         {9, 32}, {31, 67}, {257, 129}, {1, 70001}, {70001, 1}};
  std::vector<Case> cases;
  for (const Size& shape : shapes) cases.push_back({shape});
  return cases;
}

std::vector<Case> awkward_cases_like(const Case& standard) {
  const size_t dimensions = standard.size.extents.size();
  std::vector<Case> cases = dimensions == 1 ? awkward_lengths() : std::vector<Case>{};
  const auto add = [&](std::initializer_list<size_t> extents, size_t turned_by) {
    Size& size = cases.emplace_back().size;
    for (size_t axis = 0; axis < dimensions; ++axis)
      size.extents.push_back(
          std::data(extents)[std::min((axis + turned_by) % dimensions, extents.size() - 1)]);
  };
  if (dimensions > 1) add({1}, 0);
  for (size_t axis = 0; dimensions > 1 && axis < dimensions; ++axis) {  // Each extent is the longest in turn.
    add({33, 1}, axis);
    add({67, 31, 3}, axis);
    add({1031, 2}, axis);
  }
  for (Case& c : cases) c.settings = standard.settings;
  return cases;
}

}  // namespace ladder
