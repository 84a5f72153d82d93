// Device memory: allocation, and copies that are held to its bounds.
#include "memory.hpp"

#include <unistd.h>

#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "errors.hpp"
#include "observer.hpp"
#include "pages.hpp"
#include "poison.hpp"

namespace ladder::cpu {
namespace {

constexpr size_t alignment = 256;

struct Allocation {
  std::unique_ptr<GuardedPages> pages;  // none, for a `__device__` variable
  size_t bytes;
};

struct Heap {
  std::mutex mutex;
  std::map<const char*, Allocation> allocations;
  size_t used = 0;
};

// Never destroyed: a program's static objects may free memory as they go.
Heap& heap() {
  static Heap& instance = *new Heap;
  return instance;
}

// A range must lie inside one allocation if it starts in one, or if the caller says that it is device memory.
bool is_valid_range(const void* pointer, size_t bytes, bool said_to_be_device) {
  const auto* first = static_cast<const char*>(pointer);
  const std::scoped_lock lock(heap().mutex);
  auto after = heap().allocations.upper_bound(first);
  if (after != heap().allocations.begin()) {
    const auto& [start, allocation] = *--after;
    const size_t offset = first - start;
    if (offset < allocation.bytes) return bytes <= allocation.bytes - offset;
  }
  return pointer != nullptr && !said_to_be_device;
}

bool refuses(const void* pointer, size_t bytes, bool said_to_be_device) {
  if (is_valid_range(pointer, bytes, said_to_be_device)) return false;
  if (observer) observer->copy_refused(pointer, bytes);
  return true;
}

cudaError_t allocate(void** pointer, size_t bytes) {
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  const std::scoped_lock lock(heap().mutex);
  if (bytes > total_memory() - heap().used) return cudaErrorMemoryAllocation;
  try {
    const size_t padded = (bytes + alignment - 1) / alignment * alignment;
    auto pages = std::make_unique<GuardedPages>(padded);
    char* start = pages->end() - padded;  // against the far guard, since most overruns go forwards
    poison(start, padded);
    heap().allocations[start] = {std::move(pages), bytes};
    heap().used += bytes;
    *pointer = start;
    if (observer) observer->allocated(start, bytes);
    return cudaSuccess;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
}

cudaError_t release(void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  const std::scoped_lock lock(heap().mutex);
  const auto found = heap().allocations.find(static_cast<char*>(pointer));
  if (found == heap().allocations.end() || !found->second.pages) return cudaErrorInvalidValue;
  heap().used -= found->second.bytes;
  heap().allocations.erase(found);
  if (observer) observer->freed(pointer);
  return cudaSuccess;
}

}  // namespace

size_t total_memory() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

void free_all_memory() {
  const std::scoped_lock lock(heap().mutex);
  for (const auto& [start, allocation] : heap().allocations) {
    if (observer && allocation.pages) observer->freed(const_cast<char*>(start));
  }
  heap().allocations.clear();
  heap().used = 0;
}

cudaError_t copy_within_symbol(void* to, const void* from, size_t bytes, size_t offset, size_t symbol_bytes) {
  if (offset > symbol_bytes || bytes > symbol_bytes - offset) return remember(cudaErrorInvalidValue);
  return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

cudaError_t expose_symbol(void** pointer, const void* symbol, size_t bytes) {
  *pointer = const_cast<void*>(symbol);
  const std::scoped_lock lock(heap().mutex);
  heap().allocations[static_cast<const char*>(symbol)].bytes = bytes;
  if (observer) observer->allocated(*pointer, bytes);
  return device_state();
}

}  // namespace ladder::cpu

using namespace ladder::cpu;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return runtime_call([&] { return allocate(pointer, bytes); });
}

cudaError_t cudaFree(void* pointer) {
  return runtime_call([&] { return release(pointer); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const std::scoped_lock lock(heap().mutex);
  *total = total_memory();
  *free = *total - heap().used;
  return device_state();
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return runtime_call([&] {
    if (bytes == 0) return cudaSuccess;
    const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    if (refuses(to, bytes, to_device) || refuses(from, bytes, from_device)) return cudaErrorInvalidValue;
    std::memmove(to, from, bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaMemset(void* pointer, int byte, size_t bytes) {
  return runtime_call([&] {
    if (bytes == 0) return cudaSuccess;
    if (refuses(pointer, bytes, true)) return cudaErrorInvalidValue;
    std::memset(pointer, byte, bytes);
    return cudaSuccess;
  });
}
