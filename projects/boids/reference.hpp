// Judges a step of the flock, on the host and in double precision.
#pragma once

#include <ladder/arrays.hpp>
#include <vector>

#include "world.hpp"

class Reference {
 public:
  explicit Reference(std::vector<Boid> before);

  const std::vector<Boid>& before() const { return before_; }
  ladder::Mistake find_mistake(const std::vector<Boid>& after) const;

 private:
  ladder::Mistake find_mistake(size_t index, const Boid& after) const;

  std::vector<Boid> before_;
  std::vector<std::vector<std::pair<size_t, Boid>>> by_cell_;  // each with its index
};
