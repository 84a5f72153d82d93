#include "scenes.hpp"

#include <cmath>

Scene::Scene(const std::string& name, int width, int height, uint64_t seed)
    : name_(name == "street"   ? Name::street
            : name == "cavity" ? Name::cavity
                               : Name::noise),
      width_(width),
      height_(height),
      random_(seed) {}

// A wall acts half a cell in front of its own middle, so a cavity is exactly as wide as its water.
double Scene::length() const {
  return name_ == Name::cavity ? width_ - 2 : name_ == Name::street ? height_ / 6.0 : 40;
}

uint8_t Scene::kind_at(size_t cell) const {
  const int x = static_cast<int>(cell % width_), y = static_cast<int>(cell / width_);
  if (name_ == Name::cavity)
    return y == 0 ? lid : x == 0 || x == width_ - 1 || y == height_ - 1 ? wall : water;
  if (name_ == Name::street) {  // the edges are joined, so the inlet is the outlet too
    return x == 0 ? inlet : std::hypot(x - 3 * length(), y - height_ / 2.0) < length() / 2 ? wall : water;
  }
  const uint64_t lot = random_.bits(4 * cell) % 64;
  return lot <= inlet ? static_cast<uint8_t>(lot) : uint8_t{water};
}

Flow Scene::flow_at(size_t cell) const {
  if (name_ == Name::cavity) return {1, 0, 0};
  if (name_ == Name::noise) {
    const auto stir = [&](int which) { return 0.05f * random_.signed_unit(4 * cell + which); };
    return {1 + stir(1), stir(2), stir(3)};
  }
  // A symmetric wake takes a long time to become unstable, so a sideways puff of flow helps it to start.
  const int x = static_cast<int>(cell % width_), y = static_cast<int>(cell / width_);
  const double from_puff = std::hypot(x - 4 * length(), y - height_ / 2.0) / length();
  return {1, kind_at(cell) == wall ? 0 : drive_speed,
          static_cast<float>(drive_speed / 2 * std::exp(-from_puff * from_puff))};
}
