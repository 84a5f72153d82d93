// The memory that kernels can reach. A device pointer is an address at which the host has nothing mapped, so
// the host crashes on it as it does beside a GPU. The bytes themselves lie elsewhere, at `Allocation::data`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ladder/simulator/settings.hpp>
#include <string>
#include <vector>

namespace ladder::simulator {

using Address = uint64_t;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// The host can use the last three at the same address as kernels do.
enum class MemoryKind : uint8_t { device, constant, managed, pinned, registered };

struct Allocation {
  Address start;
  size_t bytes;
  MemoryKind kind;
  std::byte* data;
  std::string name{};  // Only a __device__ or __constant__ variable has one.
  bool is_freed = false;
  size_t guard_band_bytes = 0;  // The harness puts so many at each end of a lesson's array.

  // These are for the findings of `explain`.
  uint32_t site = 0, freed_site = 0;
  size_t pitch = 0, row_bytes = 0;  // if cudaMallocPitch made it

  bool holds(Address address, size_t size) const {
    return address - start <= bytes && size <= bytes - (address - start) && !is_freed;
  }
  std::byte* data_at(Address address) const { return data + (address - start); }
};

void fill_as_unwritten(std::byte* data, size_t bytes);

// Any thread may call these. An Allocation stays valid after it is freed, so that a later use can be named.
namespace memory {

// Returns null if there is no room.
Allocation* allocate(size_t bytes, MemoryKind kind);

// Lets kernels reach some of the host's own memory.
Allocation* register_host(void* start, size_t bytes);

void release(Allocation& allocation);

// The allocation that `address` is in or close to, or null. Ask `holds` whether it is inside.
Allocation* find(Address address);

std::vector<Allocation*> live_allocations();
size_t total_bytes();
size_t free_bytes();

}  // namespace memory
}  // namespace ladder::simulator
