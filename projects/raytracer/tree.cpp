#include "tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace {

using Members = std::span<int>;

Branch box_round(Members members, const std::vector<Sphere>& spheres) {
  Vector3 low{INFINITY, INFINITY, INFINITY}, high = -1 * low;
  for (const int member : members) {
    const auto [x, y, z, radius] = spheres[member];
    const float reach = radius + 0.001f;  // the margin exceeds the box test's rounding error
    low = {std::min(low.x, x - reach), std::min(low.y, y - reach), std::min(low.z, z - reach)};
    high = {std::max(high.x, x + reach), std::max(high.y, y + reach), std::max(high.z, z + reach)};
  }
  const Vector3 middle = 0.5f * (low + high);
  return {middle.x, middle.y, middle.z, no_branch, 0.5f * (high - low)};
}

// A ray's chance of meeting a box grows with the box's area, and the work inside grows with its number of
// spheres.
float cost_of(Members members, const std::vector<Sphere>& spheres) {
  const Vector3 half = box_round(members, spheres).half;
  return (half.x * half.y + half.y * half.z + half.z * half.x) * static_cast<float>(members.size());
}

// Orders the members for the cheapest split, and returns how many go left. Each side gets at least a fifth,
// which keeps the tree shallow.
size_t split(Members members, const std::vector<Sphere>& spheres) {
  std::vector<int> order(members.begin(), members.end());
  const size_t least = (members.size() + 4) / 5;
  size_t best_count = least;
  float best_cost = INFINITY;
  for (const auto axis : {&Sphere::x, &Sphere::y, &Sphere::z}) {
    std::ranges::stable_sort(order, {}, [&](int member) { return spheres[member].*axis; });
    for (size_t count = least; count + least <= order.size(); ++count) {
      const float cost =
          cost_of(Members(order).first(count), spheres) + cost_of(Members(order).subspan(count), spheres);
      if (cost >= best_cost) continue;
      best_cost = cost;
      best_count = count;
      std::ranges::copy(order, members.begin());
    }
  }
  return best_count;
}

Branch grow(Members members, const std::vector<Sphere>& spheres, std::vector<Node>& nodes) {
  Branch branch = box_round(members, spheres);
  if (members.size() == 1) {
    branch.index = ~members[0];
    return branch;
  }
  const size_t count = split(members, spheres);
  nodes.push_back({grow(members.first(count), spheres, nodes), grow(members.subspan(count), spheres, nodes)});
  branch.index = static_cast<int>(nodes.size()) - 1;
  return branch;
}

}  // namespace

Tree make_tree(const std::vector<Sphere>& spheres) {
  std::vector<int> members(spheres.size() - 1);
  std::iota(members.begin(), members.end(), 1);
  Tree tree{{}, no_branch};
  if (!members.empty()) tree.root = grow(members, spheres, tree.nodes).index;
  return tree;
}
