// A bounding volume hierarchy: a tree of boxes, each round all that is below it.
#pragma once

#include <vector>

#include "world.hpp"

struct Tree {
  std::vector<Node> nodes;
  int root;
};

// Builds the tree of all the spheres but the first (the ground), whose box would hold everything.
Tree make_tree(const std::vector<Sphere>& spheres);
