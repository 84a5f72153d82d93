#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ladder/buffers.hpp>
#include <ladder/errors.hpp>

#include "memory.hpp"

namespace ladder {
namespace {

// A guard band holds all that a last block of 1,024 threads can write, at 64 bytes each.
constexpr size_t guard_band_bytes = size_t{64} << 10;
// This much of each input is kept, to detect changes. It covers a whole input at the awkward sizes, and costs
// a large case almost nothing.
constexpr size_t remembered_bytes = size_t{8} << 20;
bool with_guard_bands = true;

}  // namespace

std::shared_ptr<void> allocate_pinned(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes));
  return {memory, cudaFreeHost};
}

DeviceMemory allocate_device(size_t bytes) {
  require_room_for_array({.device_bytes = static_cast<double>(bytes)});
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

void Buffers::use_guard_bands(bool use) { with_guard_bands = use; }

void* Buffers::add(const char* name, size_t count, size_t element_bytes, bool is_output,
                   HostAllocator allocator) {
  const size_t bytes = count * element_bytes, band_bytes = with_guard_bands ? guard_band_bytes : 0;
  if (allocator) require_room_for_array({.host_bytes = static_cast<double>(bytes)});
  DeviceMemory memory = (allocator ? allocator : allocate_device)(bytes + 2 * band_bytes);
  note_guard_bands(memory.get(), band_bytes);
  unsigned char* array = static_cast<unsigned char*>(memory.get()) + band_bytes;
  // Each buffer's guard bands have their own fill byte. Otherwise a kernel that copied one band into another
  // would leave no trace.
  const auto paint = static_cast<unsigned char>(0xc1 + 2 * buffers_.size());
  buffers_.push_back({name, std::move(memory), array, bytes, element_bytes, band_bytes, paint, is_output});
  return array;
}

void* Buffers::add_copy(const char* name, const void* values, size_t count, size_t element_bytes) {
  void* array = add(name, count, element_bytes, false);
  if (count > 0) check(cudaMemcpy(array, values, count * element_bytes, cudaMemcpyHostToDevice));
  remember(buffers_.back());
  return array;
}

// The search is from the back, since empty arrays with no guard bands all have the same address.
const Buffers::Buffer& Buffers::find(const void* array) const {
  const auto found =
      std::find_if(buffers_.rbegin(), buffers_.rend(), [&](const Buffer& b) { return b.array == array; });
  if (found != buffers_.rend()) return *found;
  throw UsageError("expect(), host_copy() and host_twin() take an array that the problem has made already");
}

void* Buffers::add_in_place(const char* name, const void* start) {
  const size_t bytes = find(start).bytes, element_bytes = find(start).element_bytes;
  void* array = add(name, bytes / element_bytes, element_bytes, true);
  buffers_.back().start = start;
  check(cudaMemcpy(array, start, bytes, cudaMemcpyDeviceToDevice));
  return array;
}

void Buffers::restore_starts() {
  for (const Buffer& buffer : buffers_) {
    if (buffer.start) check(cudaMemcpy(buffer.array, buffer.start, buffer.bytes, cudaMemcpyDefault));
  }
}

void Buffers::advance_starts() {
  for (const Buffer& buffer : buffers_) {
    if (buffer.start && !buffer.allocator) overwrite_input(buffer.start, buffer.array);
  }
}

void Buffers::add_twin(const void* array, HostAllocator allocate) {
  const Buffer first = find(array);  // NOLINT(performance-unnecessary-copy-initialization): add() moves them
  void* twin = add(("host " + first.name).c_str(), first.bytes / first.element_bytes, first.element_bytes,
                   first.is_output, allocate);
  Buffer& added = buffers_.back();
  added.twin_of = first.array, added.start = first.start, added.allocator = allocate;
  paint_bands(added);
  if (!first.is_output || first.start)
    check(cudaMemcpy(twin, first.start ? first.start : first.array, first.bytes, cudaMemcpyDefault));
  if (!first.is_output) remember(added);
}

void* Buffers::use_twin(const void* array, HostAllocator allocate) {
  const auto is_wanted = [&](const Buffer& b) { return b.twin_of == array && b.allocator == allocate; };
  if (std::ranges::none_of(buffers_, is_wanted)) add_twin(array, allocate);
  for (Buffer& buffer : buffers_) {
    if (buffer.allocator && buffer.twin_of == array) buffer.is_judged_twin = is_wanted(buffer);
  }
  return std::ranges::find_if(buffers_, is_wanted)->array;
}

void* Buffers::use_scratch(const char* name, size_t count, size_t element_bytes) {
  for (Buffer& buffer : buffers_) {
    if (!buffer.is_scratch || buffer.name != name || buffer.bytes != count * element_bytes) continue;
    buffer.is_in_use = true;
    return buffer.array;
  }
  try {
    add(name, count, element_bytes, true);
  } catch (const UsageError&) {
    throw Skip(fmt::format("its {} would take {} MiB, which is more than is free", name,
                           count * element_bytes >> 20));
  }
  Buffer& added = buffers_.back();
  added.is_scratch = added.is_in_use = true;
  paint_bands(added);
  return added.array;
}

void Buffers::adopt_twin_outputs() {
  for (const Buffer& buffer : buffers_) {
    if (!buffer.is_judged_twin || !buffer.is_output) continue;
    check(cudaMemcpy(buffer.twin_of, buffer.array, buffer.bytes, cudaMemcpyDefault));
  }
}

void Buffers::overwrite_input(const void* input, const void* source) {
  for (Buffer& buffer : buffers_) {
    if (buffer.array != input && buffer.twin_of != input) continue;
    check(cudaMemcpy(buffer.array, source, buffer.bytes, cudaMemcpyDefault));
    remember(buffer);
  }
}

size_t Buffers::device_bytes() const {
  size_t bytes = 0;
  for (const Buffer& buffer : buffers_) bytes += buffer.allocator || buffer.is_scratch ? 0 : buffer.bytes;
  return bytes;
}

size_t Buffers::scratch_bytes() const {
  size_t bytes = 0;
  for (const Buffer& buffer : buffers_) bytes += buffer.is_in_use ? buffer.bytes : 0;
  return bytes;
}

std::vector<Footprint> Buffers::footprints() const {
  std::vector<Footprint> each(buffers_.size());
  for (size_t i = 0; i < each.size(); ++i)
    (buffers_[i].allocator ? each[i].host_bytes : each[i].device_bytes) = buffers_[i].bytes;
  return each;
}

void Buffers::remember(Buffer& input) {
  input.original = download(input.array, std::min(input.bytes, remembered_bytes));
}

Mistake Buffers::find_changed_input() const {
  for (const Buffer& buffer : buffers_) {
    if (buffer.is_output) continue;
    const auto now = download(buffer.array, buffer.original.size());
    if (now == buffer.original) continue;
    const auto changed = std::mismatch(now.begin(), now.end(), buffer.original.begin()).first;
    return fmt::format("changed its input, {}[{}]", buffer.name,
                       (changed - now.begin()) / buffer.element_bytes);
  }
  return std::nullopt;
}

void Buffers::fill(const Buffer& buffer, unsigned char* start, unsigned char value, size_t bytes) {
  if (buffer.allocator) {
    std::memset(start, value, bytes);
  } else {
    check(cudaMemset(start, value, bytes));
  }
}

void Buffers::paint_bands(const Buffer& buffer) {
  fill(buffer, buffer.array - buffer.band_bytes, buffer.paint, buffer.band_bytes);
  fill(buffer, buffer.array + buffer.bytes, buffer.paint, buffer.band_bytes);
}

void Buffers::prepare(unsigned char poison) {
  for (Buffer& buffer : buffers_) {
    paint_bands(buffer);
    if (buffer.is_output && !buffer.start) fill(buffer, buffer.array, poison, buffer.bytes);
    buffer.is_in_use = false;
  }
  restore_starts();
}

Mistake Buffers::find_stray_write() const {
  for (const Buffer& buffer : buffers_) {
    const auto is_damaged = [&](unsigned char byte) { return byte != buffer.paint; };
    const size_t count = buffer.bytes / buffer.element_bytes;

    const auto after = download(buffer.array + buffer.bytes, buffer.band_bytes);
    const auto before = download(buffer.array - buffer.band_bytes, buffer.band_bytes);
    if (const std::vector whole(buffer.band_bytes, buffer.paint); after == whole && before == whole) continue;
    if (const auto found = std::find_if(after.begin(), after.end(), is_damaged); found != after.end()) {
      return fmt::format("wrote {}[{}], past the end of its {} elements", buffer.name,
                         count + (found - after.begin()) / buffer.element_bytes, count);
    }
    if (const auto found = std::find_if(before.rbegin(), before.rend(), is_damaged); found != before.rend()) {
      return fmt::format("wrote {}[-{}], before its start", buffer.name,
                         1 + (found - before.rbegin()) / buffer.element_bytes);
    }
  }
  return std::nullopt;
}

}  // namespace ladder
