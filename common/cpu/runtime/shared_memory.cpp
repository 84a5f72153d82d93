#include "shared_memory.hpp"

#include <algorithm>
#include <cstring>
#include <ladder/cpu/launch.hpp>

#include "poison.hpp"

namespace ladder::cpu {

SharedMemory& SharedMemory::of_this_thread() {
  thread_local SharedMemory memory;
  return memory;
}

void SharedMemory::begin_block(size_t dynamic_bytes) {
  dynamic_bytes_ = dynamic_bytes;
  poison(dynamic_.begin(), dynamic_bytes);
  std::memset(dynamic_.begin() + dynamic_bytes, poison_byte, band_bytes);
  claimed_.clear();
}

bool SharedMemory::is_dynamic_overrun() const {
  static const std::vector<unsigned char> untouched(band_bytes, poison_byte);
  return std::memcmp(dynamic_.begin() + dynamic_bytes_, untouched.data(), band_bytes) != 0;
}

void* SharedMemory::place(const char* name, size_t bytes, size_t alignment) {
  alignment = std::max<size_t>(alignment, 16);  // kernels read their tiles as float4
  const size_t rounded = (bytes + alignment - 1) / alignment * alignment;
  void* start = pages_.emplace_back(rounded).end() - rounded;
  variables_.push_back({name, start, bytes});
  return start;
}

void SharedMemory::claim(void* variable, size_t bytes) {
  if (std::find(claimed_.begin(), claimed_.end(), variable) != claimed_.end()) return;
  claimed_.push_back(variable);
  poison(variable, bytes);
}

void* dynamic_shared_memory() { return SharedMemory::of_this_thread().dynamic(); }

void* static_shared_memory(const char* name, size_t bytes, size_t alignment) {
  return SharedMemory::of_this_thread().place(name, bytes, alignment);
}

bool claim_shared(const volatile void* variable, size_t bytes) {
  SharedMemory::of_this_thread().claim(const_cast<void*>(variable), bytes);
  return true;
}

}  // namespace ladder::cpu
