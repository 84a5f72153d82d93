// A sort and a scan, for projects that only use them: CUB's.
#pragma once

#include <ladder/buffers.hpp>

namespace ladder {

// Holds CUB's scratch memory, so that no call allocates. All arrays are on the device, and none may overlap.
class Primitives {
 public:
  explicit Primitives(unsigned most_elements);

  // Stable. A radix sort's time follows the bits that it must look at, which `largest_key` tells it.
  void sort_by_key(const unsigned* keys, const unsigned* values, unsigned* sorted_keys,
                   unsigned* sorted_values, unsigned count, unsigned largest_key) const;

  // sums[i] becomes the sum of the values before values[i].
  void exclusive_scan(const unsigned* values, unsigned* sums, unsigned count) const;

 private:
  size_t scratch_bytes_;
  DeviceMemory scratch_;
};

}  // namespace ladder
