#include "access.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "observer.hpp"

namespace ladder::simulator {
namespace {

// A stretch of addresses that an access may use. In local memory each lane has its own bytes.
struct Region {
  Address start = 0;
  size_t bytes = 0;
  std::byte* data = nullptr;
  uint32_t lane_stride = 0;

  bool holds(Address address, size_t size) const { return size <= bytes && address - start <= bytes - size; }
};

Region shared_region(Block& block, Address start) {
  constexpr size_t reserved = h100::reserved_shared_bytes;
  return {start + reserved, block.shared_end() - reserved, block.shared() + reserved};
}

// The region that the address is in or near. It is empty if there is none, or if the access is forbidden
// there.
Region region_near(Warp& warp, Address address, Access access) {
  Block& block = warp.block();
  warp.activity().has_changed_memory |= access == Access::write && window_of(address) != Window::local;
  switch (window_of(address)) {
    case Window::global: {
      const Allocation* allocation = block.cluster().find_allocation(address);
      if (!allocation || allocation->is_freed ||
          (allocation->kind == MemoryKind::constant && access != Access::read))
        return {};
      return {allocation->start, allocation->bytes, allocation->data};
    }
    case Window::shared: {
      const uint64_t rank_field = (address - start_of(Window::shared)) >> cluster_rank_shift;
      auto& blocks = block.cluster().blocks();
      if (rank_field > blocks.size()) return {};
      return shared_region(rank_field == 0 ? block : blocks[rank_field - 1],
                           address & ~Address{shared_offset_mask});
    }
    case Window::local:
      if (access == Access::atomic) return {};
      return {start_of(Window::local), warp.stack_bytes(), warp.stack(0), warp.stack_capacity()};
    case Window::parameters: {
      const std::vector<std::byte>& parameters = block.launch().parameters;
      if (access != Access::read) return {};
      return {start_of(Window::parameters), parameters.size(), const_cast<std::byte*>(parameters.data())};
    }
    default:
      return {};
  }
}

std::string name_of(const Allocation& allocation) {
  if (!allocation.name.empty())
    return fmt::format("{}, which has {} bytes", allocation.name, allocation.bytes);
  return fmt::format("an allocation of {} bytes", allocation.bytes);
}

std::string offset_in(const Region& region, Address address, std::string_view name) {
  return fmt::format("at offset {} of {}", static_cast<int64_t>(address - region.start), name);
}

// Says where a bad address leads.
std::string whereabouts(Warp& warp, Address address, Access access) {
  constexpr Address lowest_mapping = 1 << 20, windows_reach = Address{1} << 40;
  const auto is_near = [&](Window window) {
    return address - start_of(window) + windows_reach < 2 * windows_reach;
  };
  if (is_near(Window::shared)) {
    const Region region = shared_region(warp.block(), start_of(Window::shared));
    const Address signed_address = start_of(Window::shared) + static_cast<int32_t>(address);
    return offset_in(region, signed_address,
                     fmt::format("the block's {} bytes of shared memory", region.bytes));
  }
  if (is_near(Window::local))
    return access == Access::atomic ? "in the thread's local memory, where atomics do not work"
                                    : "outside the thread's local arrays";
  if (is_near(Window::parameters)) return "in or near the kernel's parameters, which are for reading";
  if (address < lowest_mapping) return fmt::format("at address {:#x}, through a null pointer", address);
  const Allocation* allocation = memory::find(address);
  if (!allocation)
    return fmt::format(
        "at {:#x}, which is not device memory. The pointer may be the host's, or the index far out of range",
        address);
  if (allocation->is_freed) return fmt::format("in {} that has been freed", name_of(*allocation));
  if (allocation->kind == MemoryKind::constant && access != Access::read) return "in constant memory";
  return offset_in({allocation->start}, address, name_of(*allocation));
}

// A GPU protects global memory by the page, and hands out shared and local memory in larger pieces than are
// asked for.
bool goes_unnoticed(const Region& region, Address address, size_t bytes) {
  if (settings.is_strict || region.data == nullptr || bytes > max_access_bytes) return false;
  constexpr size_t slack = 1024;
  return window_of(address) == Window::global || address + slack - region.start < region.bytes + 2 * slack;
}

// Tells whether every active lane's access is aligned and inside the region. A shared address has only 32
// bits. The loop has no branches, so that it becomes vector instructions.
template <class Base>
bool find_offsets(const Base* __restrict bases, Base addend, const Region& region, uint32_t bytes,
                  LaneMask lanes, uint64_t* __restrict offsets) {
  // An offset that is below 0 or above this makes one of the two terms negative.
  const uint64_t last = (region.bytes - bytes) & ~uint64_t{bytes - 1};
  const auto flaws_of = [&](unsigned lane) {
    const uint64_t offset = offsets[lane] = static_cast<Base>(bases[lane] + addend);
    return offset | (last - offset);
  };
  uint64_t flaws = 0;
  if (lanes == all_lanes) {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < warp_size; ++lane) flaws |= flaws_of(lane);
  } else {
    for_each_lane(lanes, [&](unsigned lane) { flaws |= flaws_of(lane); });
  }
  return (flaws & (uint64_t{1} << 63 | (bytes - 1))) == 0;
}

}  // namespace

std::byte* locate(Warp& warp, unsigned lane, Address address, size_t bytes, size_t alignment, Access access) {
  const Region region = region_near(warp, address, access);
  const auto description = [&] {
    return fmt::format("{} {} byte{} {}",
                       access == Access::read    ? "reads"
                       : access == Access::write ? "writes"
                                                 : "updates",
                       bytes, bytes == 1 ? "" : "s", whereabouts(warp, address, access));
  };
  const bool is_inside = region.holds(address, bytes);
  std::byte* const data =
      is_inside ? region.data + (address - region.start) + size_t{lane} * region.lane_stride : nullptr;
  if (warp.observer() && !(is_inside && is_private(address) && address % alignment == 0))
    if (std::byte* other = warp.observer()->accesses(warp, {lane, address, bytes, alignment, access, data}))
      return other;
  if (!is_inside && !goes_unnoticed(region, address, bytes))
    warp.fail(FaultKind::illegal_address, lane, description());
  if ((address & (alignment - 1)) != 0)
    warp.fail(FaultKind::misaligned_address, lane,
              fmt::format("{}. The address must be a multiple of {}", description(), alignment));
  if (is_inside) return data;

  warp.warn(lane, description);
  alignas(max_access_bytes) thread_local std::array<std::byte, max_access_bytes> nowhere;
  nowhere = {};
  return nowhere.data();
}

std::byte* locate_together(Warp& warp, const AddressOperand& address, uint32_t bytes, Access access,
                           Lanes<uint64_t>& offsets) {
  const LaneMask lanes = warp.active();
  if (Observer* observer = warp.observer(); observer && !observer->takes_request(warp, address, bytes) &&
                                            !is_private(address.generic(warp, first_lane(lanes))))
    return nullptr;
  if (address.base.bank == Register::constants) {
    offsets = {};
    return locate(warp, first_lane(lanes), address.generic(warp, 0), bytes, bytes, access);
  }
  if (address.is_shared && !address.is_wide) {
    warp.activity().has_changed_memory |= access == Access::write;
    const Region region = shared_region(warp.block(), 0);
    const uint32_t addend = address.offset - region.start;
    return region.bytes >= bytes && find_offsets(warp.words<uint32_t>(address.base), addend, region, bytes,
                                                 lanes, offsets.data())
               ? region.data
               : nullptr;
  }

  if (!address.is_wide) return nullptr;
  const unsigned leader = first_lane(lanes);
  const Address first = address.generic(warp, leader);
  const Region region = region_near(warp, first, access);
  if (!region.holds(first, bytes) || (region.start & (bytes - 1)) != 0) return nullptr;
  const uint64_t* bases = warp.words<uint64_t>(address.base);
  if (!find_offsets(bases, first - bases[leader] - region.start, region, bytes, lanes, offsets.data()))
    return nullptr;
  if (region.lane_stride != 0)
    for (unsigned lane = 0; lane < warp_size; ++lane) offsets[lane] += lane * region.lane_stride;
  return region.data;
}

void note_poll(Warp& warp, Address address, uint64_t value) {
  const Allocation* allocation =
      window_of(address) == Window::global ? warp.block().cluster().find_allocation(address) : nullptr;
  warp.note_poll(address, value, allocation && address_of(allocation->data) == allocation->start);
}

}  // namespace ladder::simulator
