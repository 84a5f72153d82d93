#include "allocations.hpp"

#include <initializer_list>

#include "machine/rounding.hpp"
#include "pointers.hpp"
#include "registration.hpp"
#include "streams.hpp"

namespace ladder::simulator::runtime {
namespace {

auto& holdings() { return global<std::map<const void*, OwnedAllocation>>(); }

OwnedAllocation own(Allocation* allocation, size_t bytes) {
  require(allocation != nullptr, cudaErrorMemoryAllocation, "there is no room for {} bytes", bytes);
  allocation->site = site_of_call();
  return {allocation, [](Allocation* unused) { memory::release(*unused); }};
}

void allocate_for(const char* call, void** pointer, size_t bytes, MemoryKind kind) {
  at(pointer) = nullptr;
  forbid_in_strict_capture(call);
  if (bytes > 0) *pointer = give_to_program(allocate(bytes, kind));
}

size_t allocate_rows(const char* call, void** pointer, size_t width, size_t rows) {
  const size_t pitch = saturating_product(divide_up(width, pitch_alignment), pitch_alignment);
  allocate_for(call, pointer, saturating_product(pitch, rows), MemoryKind::device);
  if (Allocation* rows_memory = allocation_at(*pointer)) {
    rows_memory->pitch = pitch;
    rows_memory->row_bytes = width;
  }
  return pitch;
}

OwnedAllocation take(const void* pointer, std::initializer_list<MemoryKind> kinds,
                     cudaError_t code = cudaErrorInvalidValue) {
  const auto found = holdings().find(pointer);
  require(found != holdings().end(), code,
          "the pointer is not the start of an allocation, or was freed before");
  require(
      std::ranges::count(kinds, found->second->kind) > 0,
      "the memory is of another kind: cudaFree goes with cudaMalloc, and cudaFreeHost with cudaMallocHost");
  OwnedAllocation allocation = std::move(found->second);
  allocation->freed_site = site_of_call();
  holdings().erase(found);
  return allocation;
}

// Queued work may still use the memory, so the host waits for the device before the last owner lets go.
void release_when_idle(const OwnedAllocation&) { synchronize_device(); }

cudaPointerAttributes attributes_of(const void* pointer) {
  void* same = const_cast<void*>(pointer);
  const Allocation* allocation = allocation_at(pointer);
  if (allocation == nullptr) return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
  if (is_on_device(*allocation)) return {cudaMemoryTypeDevice, 0, same, nullptr};
  return {allocation->kind == MemoryKind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0, same,
          same};
}

void require_managed(const void* pointer, size_t bytes) {
  require(require_allocated({pointer, bytes, "the range"}).kind == MemoryKind::managed,
          "the memory is not from cudaMallocManaged");
}

void require_location(cudaMemLocation location) {
  require(location.type != cudaMemLocationTypeInvalid, "the location has no type");
  if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
}

cudaMemLocation location_of(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

}  // namespace

OwnedAllocation allocate(size_t bytes, MemoryKind kind) {
  explain_crashes_on_device_pointers();
  return own(memory::allocate(bytes, kind), bytes);
}

void* give_to_program(OwnedAllocation allocation) {
  void* pointer = pointer_to(allocation->start);
  holdings()[pointer] = std::move(allocation);
  return pointer;
}

bool program_holds(const void* pointer) { return holdings().contains(pointer); }

OwnedAllocation take_from_program(const void* pointer) {
  return take(pointer, {MemoryKind::device, MemoryKind::managed});
}

void free_all_allocations() { holdings().clear(); }

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return answer([&] { allocate_for("cudaMalloc", pointer, bytes, MemoryKind::device); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return answer([&] {
    size_t& result = at(pitch);
    result = allocate_rows("cudaMallocPitch", pointer, width, height);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return answer([&] {
    at(pointer) = {nullptr, 0, extent.width, extent.height};
    pointer->pitch = allocate_rows("cudaMalloc3D", &pointer->ptr, extent.width,
                                   saturating_product(extent.height, extent.depth));
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return answer([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
            "the flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    allocate_for("cudaMallocManaged", pointer, bytes, MemoryKind::managed);
  });
}

cudaError_t cudaFree(void* pointer) {
  return answer([&] {
    if (pointer == nullptr) return;
    forbid_in_strict_capture("cudaFree");
    release_when_idle(take_from_program(pointer));
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return answer([&] {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate_for("cudaHostAlloc", pointer, bytes, MemoryKind::pinned);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* pointer) {
  return answer([&] {
    if (pointer == nullptr) return;
    forbid_in_strict_capture("cudaFreeHost");
    release_when_idle(take(pointer, {MemoryKind::pinned}));
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return answer([&] {
    require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                             cudaHostRegisterReadOnly);
    require(pointer != nullptr && bytes > 0, "the range is empty");
    const Address start = address_of(pointer);
    for (const Allocation* other : memory::live_allocations()) {
      if (other->start >= start + bytes || start >= other->start + other->bytes) continue;
      require(other->kind == MemoryKind::registered, "the range overlaps memory that CUDA has allocated");
      fail(cudaErrorHostMemoryAlreadyRegistered, "the range overlaps one that is registered");
    }
    give_to_program(own(memory::register_host(pointer, bytes), bytes));
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return answer(
      [&] { release_when_idle(take(pointer, {MemoryKind::registered}, cudaErrorHostMemoryNotRegistered)); });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return answer([&] {
    require_flags(flags, 0);
    require(!is_on_device(require_allocated({on_host, 1, "the memory"})), "the memory is not the host's");
    at(on_device) = on_host;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return answer([&] {
    if (free != nullptr) *free = memory::free_bytes();
    if (total != nullptr) *total = memory::total_bytes();
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return answer([&] { at(attributes) = attributes_of(pointer); });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return answer([&] { at(pointer) = pointer_to(variable_at(symbol).start); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return answer([&] { at(bytes) = variable_at(symbol).bytes; });
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return answer([&] {
    require_managed(pointer, bytes);
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            "there is no such advice");
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
      require_location(location);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(pointer, bytes, advice, location_of(device));
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  return answer([&] {
    require_flags(flags, 0);
    require_managed(pointer, bytes);
    require_location(location);
    stream_of(stream);
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location_of(device), 0, stream);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  return answer([&] {
    require_flags(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
    require_managed(pointer, bytes);
    stream_of(stream);
  });
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
