// The scan project's look-back, 256 times over: each thread follows one digit back through the tiles.
#pragma once

#include "problem.hpp"

// An entry of the table is 0 until its tile has been counted. Then its top two bits say whether the number in
// the other bits covers this tile only, or all tiles so far.
template <class Place>
struct Entry {
  static constexpr Place of_this_tile = Place{1} << (8 * sizeof(Place) - 2);
  static constexpr Place of_all_so_far = 2 * of_this_tile, number = of_this_tile - 1;
};

// Returns where this tile's keys of one digit start. `entry` is this tile's entry for that digit. The loop
// ends at the first tile at the latest, whose entry is always marked of_all_so_far.
template <class Place>
__device__ Place look_back(const volatile Place* entry) {
  Place sum = 0, seen = 0;
  while (seen < Entry<Place>::of_all_so_far) {
    entry -= digits;
    do {
      seen = *entry;
    } while (seen == 0);
    sum += seen & Entry<Place>::number;
  }
  return sum;
}
