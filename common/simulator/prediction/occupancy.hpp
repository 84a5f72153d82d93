// How many of a launch's blocks one SM of a card holds at once.
#pragma once

#include "card.hpp"
#include "machine/grid.hpp"

namespace ladder::simulator::prediction {

struct Occupancy {
  unsigned registers;  // for each thread
  size_t shared_bytes;
  unsigned blocks;  // It is 0 if a block does not fit.
  const char* cap;  // threads, blocks, registers or shared
  double l1_bytes;  // what shared memory leaves
};

Occupancy find_occupancy(const Launch& launch, const Card& card);

// Why the card could not run the launch, or "".
std::string obstacle_to(const Launch& launch, const Occupancy& occupancy, const Card& card);

}  // namespace ladder::simulator::prediction
