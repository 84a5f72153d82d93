#include "memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace ladder::simulator {

void fill_as_unwritten(std::byte* data, size_t bytes) {
  constexpr size_t word = sizeof unwritten_word;
  for (size_t at = 0; at + word <= bytes; at += word) std::memcpy(data + at, &unwritten_word, word);
  std::memcpy(data + bytes / word * word, &unwritten_word, bytes % word);
}

namespace memory {
namespace {

// Nothing else lies this close to an allocation, so an index that strays is traced to its array.
constexpr size_t margin = size_t{1} << 20;

// The addresses of so many freed allocations are kept from being used again.
constexpr size_t quarantine_length = 1024;

constexpr size_t data_alignment = 256;

struct Table {
  std::shared_mutex mutex;
  std::deque<Allocation> records;
  std::map<Address, Allocation*> by_start;
  std::deque<Allocation*> quarantine;
  size_t used_bytes = 0;

  Allocation* add(Allocation allocation) {
    const std::unique_lock lock(mutex);
    if (allocation.kind != MemoryKind::registered) used_bytes += allocation.bytes;
    Allocation& record = records.emplace_back(std::move(allocation));
    return by_start[record.start] = &record;
  }
};

// It is never destroyed, because a program's own static objects may free memory as late as they like.
Table& table() {
  static Table& the_table = *new Table;
  return the_table;
}

bool is_hidden_from_host(MemoryKind kind) {
  return kind == MemoryKind::device || kind == MemoryKind::constant;
}

size_t span_of(size_t bytes) { return bytes + 2 * margin; }

// Maps addresses that take no memory until they are written.
void* map(void* at, size_t bytes, int protection) {
  return mmap(at, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1,
              0);
}

void zero_lazily(std::byte* data, size_t bytes) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t head = std::min(bytes, -address_of(data) % page), body = (bytes - head) / page * page;
  std::memset(data, 0, head);
  madvise(data + head, body, MADV_DONTNEED);
  std::memset(data + head + body, 0, bytes - head - body);
}

}  // namespace

Allocation* allocate(size_t bytes, MemoryKind kind) {
  if (bytes > free_bytes()) return nullptr;
  void* span = map(nullptr, span_of(bytes), is_hidden_from_host(kind) ? PROT_NONE : PROT_READ | PROT_WRITE);
  if (span == MAP_FAILED) return nullptr;
  const Address start = address_of(span) + margin;
  void* data = pointer_to(start);
  if (is_hidden_from_host(kind) && posix_memalign(&data, data_alignment, bytes + 1) != 0) {
    munmap(span, span_of(bytes));
    return nullptr;
  }
  // A prediction touches little of a large array, and pages that nothing touches take no memory.
  if (settings.purpose != Purpose::predicting)
    fill_as_unwritten(static_cast<std::byte*>(data), bytes);
  else if (is_hidden_from_host(kind))
    zero_lazily(static_cast<std::byte*>(data), bytes);
  return table().add({start, bytes, kind, static_cast<std::byte*>(data)});
}

Allocation* register_host(void* start, size_t bytes) {
  return table().add({address_of(start), bytes, MemoryKind::registered, static_cast<std::byte*>(start)});
}

void release(Allocation& allocation) {
  Table& all = table();
  const std::unique_lock lock(all.mutex);
  allocation.is_freed = true;
  if (allocation.kind == MemoryKind::registered) {
    all.by_start.erase(allocation.start);
    return;
  }
  all.used_bytes -= allocation.bytes;
  if (is_hidden_from_host(allocation.kind))
    std::free(allocation.data);
  else
    map(pointer_to(allocation.start - margin), span_of(allocation.bytes), PROT_NONE);

  all.quarantine.push_back(&allocation);
  if (all.quarantine.size() <= quarantine_length) return;
  const Allocation& oldest = *all.quarantine.front();
  all.by_start.erase(oldest.start);
  munmap(pointer_to(oldest.start - margin), span_of(oldest.bytes));
  all.quarantine.pop_front();
}

Allocation* find(Address address) {
  const auto is_near = [&](const Allocation* allocation) {
    const size_t reach = allocation->kind == MemoryKind::registered ? 0 : margin;
    return address - (allocation->start - reach) < allocation->bytes + 2 * reach;
  };
  const std::shared_lock lock(table().mutex);
  const auto& by_start = table().by_start;
  const auto above = by_start.upper_bound(address);
  if (above != by_start.begin() && is_near(std::prev(above)->second)) return std::prev(above)->second;
  return above != by_start.end() && is_near(above->second) ? above->second : nullptr;
}

std::vector<Allocation*> live_allocations() {
  const std::shared_lock lock(table().mutex);
  std::vector<Allocation*> live;
  for (const auto& [start, allocation] : table().by_start)
    if (!allocation->is_freed) live.push_back(allocation);
  return live;
}

// The GPU gets half of the host's memory, since a program usually keeps a copy of its data on each.
size_t total_bytes() {
  static const size_t host_bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min(host_bytes / 2, size_t{80} << 30);
}

size_t free_bytes() {
  const std::shared_lock lock(table().mutex);
  return total_bytes() - std::min(table().used_bytes, total_bytes());
}

}  // namespace memory
}  // namespace ladder::simulator
