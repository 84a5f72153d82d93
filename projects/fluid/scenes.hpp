// The tanks, and how their water moves at first.
#pragma once

#include <ladder/random.hpp>
#include <string>

#include "lattice.hpp"

class Scene {
 public:
  Scene(const std::string& name, int width, int height, uint64_t seed);

  double length() const;  // the cavity's width, or the obstacle's
  uint8_t kind_at(size_t cell) const;
  Flow flow_at(size_t cell) const;

 private:
  enum class Name { noise, street, cavity } name_;
  int width_, height_;
  ladder::Random random_;
};
