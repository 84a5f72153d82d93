// CUB's sort and scan, for projects that use them without teaching them.
#pragma once

#include <ladder/buffers.hpp>

namespace ladder {

// Holds CUB's scratch memory, so that no call allocates. All arrays are on the device, and none may overlap.
class Primitives {
 public:
  explicit Primitives(unsigned most_elements);

  // A stable radix sort. Its time grows with the number of key bits, which it gets from `largest_key`.
  void sort_by_key(const unsigned* keys, const unsigned* values, unsigned* sorted_keys,
                   unsigned* sorted_values, unsigned count, unsigned largest_key) const;

  // sums[i] becomes the sum of the values before values[i].
  void exclusive_scan(const unsigned* values, unsigned* sums, unsigned count) const;

 private:
  size_t scratch_bytes_;
  DeviceMemory scratch_;
};

}  // namespace ladder
