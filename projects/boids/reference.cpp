#include "reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace {

using Triple = std::array<double, 3>;

// In floats, a pair this near to a radius may fall on either side of it, and both results are right.
constexpr double doubt = 1e-4;
constexpr size_t most_doubts = 14;  // every combination may have to be tried
constexpr int cells_across = 39;    // cells are wider than sight + doubt, and unlike any rung's

Triple triple(Vector3 v) { return {v.x, v.y, v.z}; }
double length(const Triple& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }
double shortest(double x) { return x > half_side ? x - side : x < -half_side ? x + side : x; }

size_t cell_beside(Vector3 position, int neighbour) {
  size_t cell = 0;
  for (const double x : triple(position)) {
    const int place = static_cast<int>((x + half_side) / side * cells_across) + neighbour % 3 - 1;
    cell = cell * cells_across + (place + cells_across) % cells_across;
    neighbour /= 3;
  }
  return cell;
}
constexpr int own_cell = 13, cells_around = 27;

struct Pair {
  Triple offset, velocity;
  double distance;
};

struct Sums {
  Triple offsets{}, velocities{}, close_offsets{};
  double seen = 0, close = 0;

  void add(const Pair& pair) {
    const bool is_seen = pair.distance < sight, is_close = pair.distance < elbow_room;
    for (int axis = 0; axis < 3 && is_seen; ++axis) {
      offsets[axis] += pair.offset[axis];
      velocities[axis] += pair.velocity[axis];
      if (is_close) close_offsets[axis] += pair.offset[axis];
    }
    seen += is_seen;
    close += is_close;
  }

  Triple steer(Triple velocity) const {
    for (int axis = 0; axis < 3 && seen > 0; ++axis) {
      velocity[axis] +=
          (cohesion * offsets[axis] + alignment * velocities[axis]) / seen - separation * close_offsets[axis];
    }
    const double excess = std::max(1.0, length(velocity) / top_speed);
    return {velocity[0] / excess, velocity[1] / excess, velocity[2] / excess};
  }

  // An offset through a face has a rounding error in proportion to the cube's size, and each addition has one
  // in proportion to its sum.
  double velocity_tolerance() const {
    constexpr double u = 0x1p-24;
    const double of_an_offset = 0x1p-16 + sight * u * seen;
    return 2 * ((cohesion + separation * close) * of_an_offset + (alignment * seen + 8) * u);
  }
};

ladder::Mistake compare_step(size_t index, const Boid& before, const Boid& after, const Sums& sums) {
  const Triple velocity = sums.steer(triple(before.velocity));
  const double tolerance = sums.velocity_tolerance();
  const auto differs = [=](const char* field, int axis, double expected, double got) {
    return ladder::describe_difference(std::string(field) + '.' + "xyz"[axis] + " of next", index, expected,
                                       got);
  };
  for (int axis = 0; axis < 3; ++axis) {
    const double got = triple(after.velocity)[axis];
    if (!(std::abs(got - velocity[axis]) <= tolerance)) return differs("velocity", axis, velocity[axis], got);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double got = triple(after.position)[axis];
    const double expected = shortest(triple(before.position)[axis] + time_step * velocity[axis]);
    const bool is_near = std::abs(shortest(got - expected)) <= 0x1p-16 + time_step * tolerance;
    if (!is_near || std::abs(got) > half_side + 0x1p-16) return differs("position", axis, expected, got);
  }
  return std::nullopt;
}

}  // namespace

Reference::Reference(std::vector<Boid> before)
    : before_(std::move(before)), by_cell_(cells_across * cells_across * cells_across) {
  for (size_t index = 0; index < before_.size(); ++index) {
    by_cell_[cell_beside(before_[index].position, own_cell)].emplace_back(index, before_[index]);
  }
}

ladder::Mistake Reference::find_mistake(const std::vector<Boid>& after) const {
  const size_t wrong = ladder::first_in_parallel(after.size(), [&](size_t index, size_t end) {
    while (index < end && !find_mistake(index, after[index])) ++index;
    return index;
  });
  return wrong < after.size() ? find_mistake(wrong, after[wrong]) : std::nullopt;
}

ladder::Mistake Reference::find_mistake(size_t index, const Boid& after) const {
  const Boid& boid = before_[index];
  Sums certain;
  std::vector<Pair> doubtful;
  for (int neighbour = 0; neighbour < cells_around; ++neighbour) {
    for (const auto& [other_index, other] : by_cell_[cell_beside(boid.position, neighbour)]) {
      if (other_index == index) continue;
      const Triple from = triple(boid.position), to = triple(other.position);
      const Triple offset{shortest(to[0] - from[0]), shortest(to[1] - from[1]), shortest(to[2] - from[2])};
      const Pair pair{offset, triple(other.velocity), length(offset)};
      const double from_a_radius =
          std::min(std::abs(pair.distance - sight), std::abs(pair.distance - elbow_room));
      if (from_a_radius < doubt && doubtful.size() < most_doubts) {
        doubtful.push_back(pair);
      } else {
        certain.add(pair);
      }
    }
  }

  // Each bit of `flipped` moves one doubtful pair to the other side of its radius.
  ladder::Mistake likeliest;
  for (size_t flipped = 0; flipped < size_t{1} << doubtful.size(); ++flipped) {
    Sums sums = certain;
    for (size_t i = 0; i < doubtful.size(); ++i) {
      Pair pair = doubtful[i];
      if (flipped >> i & 1) pair.distance += pair.distance < std::round(pair.distance) ? doubt : -doubt;
      sums.add(pair);
    }
    const ladder::Mistake mistake = compare_step(index, boid, after, sums);
    if (!mistake) return std::nullopt;
    if (flipped == 0) likeliest = mistake;
  }
  return likeliest;
}
