// A bounding volume hierarchy: a tree of boxes, each round all that is below it.
#pragma once

#include <vector>

#include "world.hpp"

struct Tree {
  std::vector<Node> nodes;
  int root;
};

// Of all but the first, whose box would hold everything.
Tree make_tree(const std::vector<Sphere>& spheres);
