// Holds each access to the bounds and alignment of its array, and each read to what has been written.
#pragma once

#include <vector>

#include "memory_map.hpp"
#include "race_verdicts.hpp"

namespace ladder::trace {

struct Access {
  Address address;
  Address base;  // the pointer that an index was added to, which tells what array was meant
  size_t bytes;
  unsigned alignment;
  Use use;
  bool is_whole_element;
  bool stores_literal = false;
};

class AccessCheck {
 public:
  AccessCheck(MemoryMap& memory, Findings& findings) : memory_(memory), findings_(findings) {}

  // The region that the access is in, or null after a finding.
  Region* locate(const Access& access, Site site, unsigned thread) {
    Region* region = memory_.find(access.address);
    const bool is_plain = region && region->holds(access.address, access.bytes) &&
                          access.base - region->start <= region->bytes &&
                          access.address % access.alignment == 0;
    return is_plain ? region : look_closer(access, site, thread);
  }

  void report_index(int64_t index, uint64_t bound, Address base, Site site, unsigned thread);

  static bool is_unwritten(const Touch& touch);
  // Zeroes it too, so that one fault does not breed others.
  void report_unwritten(const Touch& touch);

  // Where an access goes that must not happen. It reads as zeros.
  Address decoy(size_t bytes);
  bool is_decoy(Address address) const { return address == address_of(decoy_.data()); }
  bool has_strayed() const { return has_strayed_; }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };

  Region* look_closer(const Access& access, Site site, unsigned thread);
  Finding describe_stray(const Access& access, const Region* meant, Site site, unsigned thread) const;

  MemoryMap& memory_;
  Findings& findings_;
  std::vector<Line> decoy_{1024};
  bool has_strayed_ = false;
};

}  // namespace ladder::trace
