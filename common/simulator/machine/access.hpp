// Finds the host's bytes behind a kernel's addresses, and faults where a GPU would.
#pragma once

#include "address_space.hpp"
#include "warp.hpp"

namespace ladder::simulator {

// An mbarrier's own bytes are no data, so its accesses are a kind apart.
enum class Access : uint8_t { read, write, atomic, mbarrier };

// An operand such as [%rd1+16].
struct AddressOperand {
  Register base;
  bool is_wide = true;     // The register has 64 bits.
  bool is_shared = false;  // The instruction names .shared, so the address is not a generic one.
  uint64_t offset = 0;

  Address generic(const Warp& warp, unsigned lane) const {
    const uint64_t sum =
        (is_wide ? warp.read<uint64_t>(base)[lane] : warp.read<uint32_t>(base)[lane]) + offset;
    return is_shared ? generic_from_shared(sum) : sum;
  }
};

// The most that one stray access may cover.
constexpr size_t max_access_bytes = 128;

// Serves one lane. An address a little outside its array is an error that a GPU lets pass. So it draws a
// warning, and gets bytes that read as zero and belong to nothing.
std::byte* locate(Warp& warp, unsigned lane, Address address, size_t bytes, size_t alignment, Access access);

// Serves the usual case, in which all the active lanes are aligned and inside one array. Lane i's bytes are
// then at the result plus `offsets[i]`. Otherwise the result is null.
std::byte* locate_together(Warp& warp, const AddressOperand& address, uint32_t bytes, Access access,
                           Lanes<uint64_t>& offsets);

// Calls `visit(lane, data)` for each active lane, in order. `bytes` is a power of two, and is the alignment
// too.
template <class Visit>
[[gnu::always_inline]] inline void for_each_access(Warp& warp, const AddressOperand& address, uint32_t bytes,
                                                   Access access, Visit visit) {
  Lanes<uint64_t> offsets;
  std::byte* const data = locate_together(warp, address, bytes, access, offsets);
  if (data && warp.active() == all_lanes) {
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < warp_size; ++lane) visit(lane, data + offsets[lane]);
    return;
  }
  for_each_lane(warp.active(), [&](unsigned lane) {
    visit(lane, data ? data + offsets[lane]
                     : locate(warp, lane, address.generic(warp, lane), bytes, bytes, access));
  });
}

// Tells the warp that its first active lane has read `value`, perhaps while it waits for another.
void note_poll(Warp& warp, Address address, uint64_t value);

}  // namespace ladder::simulator
