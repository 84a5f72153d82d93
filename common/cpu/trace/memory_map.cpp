#include "memory_map.hpp"

#include <fmt/format.h>

#include <runtime/shared_memory.hpp>

namespace ladder::trace {
namespace {
constexpr size_t near_bytes = size_t{64} << 10;  // nothing else lies this close to an allocation
}

std::string Region::name_part(Address address, size_t element_bytes) const {
  const auto offset = static_cast<int64_t>(address - start), size = static_cast<int64_t>(element_bytes);
  if (offset == 0 && element_bytes == bytes) return name;
  if (size == 0 || offset % size != 0) return fmt::format("byte {} of {}", offset, name);
  return fmt::format("element {} of {}", offset / size, name);
}

void MemoryMap::add(Region region) {
  recent_ = {};
  for (auto after = regions_.lower_bound(region.start + region.bytes); after != regions_.begin();) {
    const Region& old = std::prev(after)->second;
    if (!old.is_freed || old.start + old.bytes <= region.start) break;
    regions_.erase(std::prev(after));
  }
  region.number = names_.size();
  names_.push_back(region.name);
  regions_.insert_or_assign(region.start, region);
}

void MemoryMap::rename(Address start, const std::string& name) {
  if (Region* region = find(start)) region->name = names_[region->number] = name;
}

void MemoryMap::free(Address start, Site site) {
  Region& region = regions_.at(start);
  region.is_freed = true;
  region.freed_at = site;
}

void MemoryMap::update_shared() {
  const cpu::SharedMemory& memory = cpu::SharedMemory::of_this_thread();
  for (; shared_variables_added_ < memory.variables().size(); ++shared_variables_added_) {
    const auto& [name, start, bytes] = memory.variables()[shared_variables_added_];
    add({address_of(start), bytes, Space::shared, quoted(name)});
  }
  const auto dynamic = address_of(memory.dynamic());
  if (!regions_.contains(dynamic)) add({dynamic, 0, Space::shared, "{dynamic:0}"});
  regions_.at(dynamic).bytes = memory.dynamic_bytes();
}

Region* MemoryMap::search(Address address) {
  auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return nullptr;
  Region& region = (--after)->second;
  if (address - region.start >= region.bytes + !region.is_static) return nullptr;
  return recent_[searches_++ % recent_.size()] = &region;
}

const Region* MemoryMap::nearest(Address address) const {
  const auto after = regions_.upper_bound(address);
  if (after != regions_.begin()) {
    const Region& before = std::prev(after)->second;
    if (!before.is_static && address - before.start < before.bytes + near_bytes) return &before;
  }
  const bool is_near = after != regions_.end() && after->first - address < near_bytes;
  return is_near && !after->second.is_static ? &after->second : nullptr;
}

}  // namespace ladder::trace
