// The arrays that a kernel may touch, by address.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "findings.hpp"

namespace ladder::trace {

using Address = uintptr_t;
inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

enum class Space : uint8_t { global, shared, constant };

struct Region {
  static constexpr int offset_bits = 40;

  Address start;
  size_t bytes;
  Space space;
  std::string name;        // as a sentence has it
  bool is_static = false;  // a variable, with the host's own for neighbours
  Site freed_at = 0;
  bool is_freed = false;
  uint64_t number = 0;
  uint32_t* shadow = nullptr;  // the race detector's, for the launch that is running

  bool holds(Address address, size_t size) const {
    return address - start < bytes && size <= bytes - (address - start) && !is_freed;
  }

  // An address as the logs have it. It counts from the array's start, which on a card begins a sector.
  uint64_t logged(Address address) const { return (number << offset_bits) + address - start; }

  // "element 7 of `in`", or "byte 28 of `in`" if the size of an element is not known.
  std::string name_part(Address address, size_t element_bytes) const;
};

class MemoryMap {
 public:
  // Takes the place of any freed regions that it overlaps, and of one with the same start.
  void add(Region region);
  void rename(Address start, const std::string& name);
  void free(Address start, Site site);

  const std::string& name_at(uint64_t logged) const { return names_.at(logged >> Region::offset_bits); }

  // Adds the shared memory of the block that this OS thread is running.
  void update_shared();

  // The region that `address` is in, or the allocation that it is at the very end of. It may have been freed.
  Region* find(Address address) {
    for (Region* region : recent_) {
      if (region && address - region->start < region->bytes) return region;
    }
    return search(address);
  }

  // The last allocation that starts at or a little before `address`, or else a little after it.
  const Region* nearest(Address address) const;

 private:
  Region* search(Address address);

  std::map<Address, Region> regions_;
  std::vector<std::string> names_;  // by number, since a count outlives its array
  std::array<Region*, 8> recent_{};
  size_t searches_ = 0, shared_variables_added_ = 0;
};

inline std::string quoted(const std::string& name) { return '`' + name + '`'; }

}  // namespace ladder::trace
