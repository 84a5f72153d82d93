#include "reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

using namespace ladder;

namespace {

using Point = std::array<double, 3>;

constexpr double step_tolerance = 0x1p-17;  // two units in the last place of a float from 32 to 64

// The error allowed for each step of a run. A rounding error also turns the spiral a little, and the
// resulting gap keeps growing.
constexpr double run_tolerance = 4 * step_tolerance;

Point widened(Vector3 v) { return {v.x, v.y, v.z}; }
Point moved(const Point& p, double k, const Point& by) {
  return {p[0] + k * by[0], p[1] + k * by[1], p[2] + k * by[2]};
}
Point slope_at(const Point& p) {
  return {10 * (p[1] - p[0]), 28 * p[0] - p[0] * p[2] - p[1], p[0] * p[1] - 8.0 / 3 * p[2]};
}

Point after(Method method, Point p, int steps) {
  constexpr double h = 0.01;
  for (int i = 0; i < steps; ++i) {
    const Point k1 = slope_at(p);
    if (std::holds_alternative<Euler>(method)) {
      p = moved(p, h, k1);
    } else {
      const Point k2 = slope_at(moved(p, h / 2, k1)), k3 = slope_at(moved(p, h / 2, k2)),
                  k4 = slope_at(moved(p, h, k3));
      p = moved(moved(moved(moved(p, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4);
    }
  }
  return p;
}

Mistake compare_points(const std::vector<Vector3>& points, const std::function<Point(size_t)>& expected_at,
                       const Point& tolerance) {
  const auto mistake_at = [&](size_t i) -> Mistake {
    const Point expected = expected_at(i), got = widened(points[i]);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(got[axis] - expected[axis]) <= tolerance[axis]) continue;
      return describe_difference("xyz"[axis] + std::string(" of points"), i, expected[axis], got[axis]);
    }
    return std::nullopt;
  };
  const size_t wrong = first_in_parallel(points.size(), [&](size_t i, size_t end) {
    while (i < end && !mistake_at(i)) ++i;
    return i;
  });
  return wrong < points.size() ? mistake_at(wrong) : std::nullopt;
}

// While the trajectories still agree, their differences are tiny. Once they have parted, the differences are
// large but of either sign, and their mean must be within six standard errors of zero.
Mistake compare_means(const char* name, const std::vector<Point>& expected, const std::vector<Point>& got,
                      const std::function<double(const Point&)>& measure) {
  const auto count = static_cast<double>(got.size());
  double mean_expected = 0, mean_got = 0, squared_differences = 0, mean_square = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    const double right = measure(expected[i]), found = measure(got[i]);
    mean_expected += right / count;
    mean_got += found / count;
    mean_square += right * right / count;
    squared_differences += (found - right) * (found - right);
  }
  const double tolerance = 6 * std::sqrt(squared_differences) / count + 0.01 * std::sqrt(mean_square);
  if (std::abs(mean_got - mean_expected) <= tolerance) return std::nullopt;
  return std::string("the mean of ") + name + ": expected " + std::to_string(mean_expected) + ", got " +
         std::to_string(mean_got);
}

Mistake compare_statistics(Method method, const std::vector<Vector3>& starts,
                           const std::vector<Vector3>& ends, int steps) {
  std::vector<Point> expected(std::min(ends.size(), most_sampled)), got(expected.size());
  const auto sample = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t index = i * (ends.size() - 1) / (got.size() - 1);
      expected[i] = after(method, widened(starts[index]), steps);
      got[i] = widened(ends[index]);
    }
  };
  in_parallel(got.size(), sample, steps);
  Mistake mistake = compare_means("x", expected, got, [](const Point& p) { return p[0]; });
  if (!mistake)
    mistake = compare_means("y squared", expected, got, [](const Point& p) { return p[1] * p[1]; });
  if (!mistake) mistake = compare_means("z", expected, got, [](const Point& p) { return p[2]; });
  return mistake;
}

}  // namespace

Mistake find_mistake_in_path(Method method, Vector3 start, const std::vector<Vector3>& path) {
  const auto expected_at = [&](size_t i) { return after(method, widened(i == 0 ? start : path[i - 1]), 1); };
  return compare_points(path, expected_at, {step_tolerance, step_tolerance, step_tolerance});
}

Mistake find_mistake_in_ends(Method method, const std::vector<Vector3>& starts,
                             const std::vector<Vector3>& ends, int steps) {
  if (steps <= most_short_steps) {
    const double tolerance = run_tolerance * steps;
    return compare_points(ends, [&](size_t i) { return after(method, widened(starts[i]), steps); },
                          {tolerance, tolerance, tolerance});
  }
  const Mistake stray = compare_points(ends, [](size_t) { return Point{0, 0, 30}; }, {25, 35, 30});
  return stray ? *stray + ", which is off the attractor" : compare_statistics(method, starts, ends, steps);
}

// Only half of the ends must agree: near the origin, a rounding error can decide which wing comes next.
Mistake find_mistake_in_last_stretch(Method method, const std::vector<Vector3>& before,
                                     const std::vector<Vector3>& ends) {
  size_t astray = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    const Point gap = moved(after(method, widened(before[i]), last_stretch), -1, widened(ends[i]));
    astray += !(std::hypot(gap[0], gap[1], gap[2]) <= run_tolerance * last_stretch);
  }
  if (2 * astray <= before.size()) return std::nullopt;
  const std::string stretch = std::to_string(last_stretch);
  return "most ends are not " + stretch + " steps on from those of a run that is " + stretch + " shorter";
}

double lyapunov_exponent(Method method, const std::vector<Vector3>& path) {
  constexpr double tiny = 1e-7;
  Point gap{tiny, 0, 0};
  double growth = 0;
  for (const Vector3& stored : path) {
    const Point point = widened(stored);
    gap = moved(after(method, moved(point, 1, gap), 1), -1, after(method, point, 1));
    const double factor = std::hypot(gap[0], gap[1], gap[2]) / tiny;
    growth += std::log(factor);
    gap = moved({}, 1 / factor, gap);
  }
  return growth / (dt * static_cast<double>(path.size()));
}
