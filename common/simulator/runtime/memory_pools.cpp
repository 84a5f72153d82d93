// Stream-ordered allocation. A pool here keeps accounts and no memory: each allocation is fresh, so that a
// use after cudaFreeAsync faults, where a GPU would silently hand the same bytes to another allocation.
#include <atomic>

#include "graph_memory.hpp"
#include "streams.hpp"

namespace ladder::simulator::runtime {
namespace {

struct Pool {
  size_t max_bytes = 0;  // 0 sets no limit.

  // An allocation may outlive its pool, and its last owner may not hold the lock.
  std::shared_ptr<std::atomic<uint64_t>> used = std::make_shared<std::atomic<uint64_t>>(0);
  uint64_t most_used = 0, release_threshold = 0;
  int reuse_policies[cudaMemPoolReuseAllowInternalDependencies + 1] = {0, 1, 1, 1};
};

using Pools = HandleTable<cudaMemPool_t, Pool, cudaErrorInvalidValue>;

struct DevicePools {
  cudaMemPool_t initial = Pools::add({}), current = initial;
};

bool is_reuse_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

bool is_high_water_mark(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
}

OwnedAllocation allocate_from(Pool& pool, size_t bytes) {
  OwnedAllocation allocation = allocate(bytes, MemoryKind::device);
  require(pool.max_bytes == 0 || *pool.used + bytes <= pool.max_bytes, cudaErrorMemoryAllocation,
          "the pool may hold only {} bytes", pool.max_bytes);
  pool.most_used = std::max(pool.most_used, *pool.used += bytes);
  return {allocation.get(), [allocation, used = pool.used](Allocation*) mutable {
            *used -= allocation->bytes;
            allocation.reset();
          }};
}

void allocate_in_stream(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  at(pointer) = nullptr;
  const bool is_captured = stream_of(stream).captured.is_active();
  if (bytes == 0) return;
  OwnedAllocation allocation = allocate_from(Pools::get(pool), bytes);
  *pointer = pointer_to(allocation->start);
  if (is_captured)
    issue(stream, allocating_node(allocation));
  else
    give_to_program(std::move(allocation));
}

// The work does nothing but own the memory until its turn has come.
Operation freeing_in_stream(void* pointer) {
  Work work{.name = "cudaFreeAsync", .run = [allocation = take_from_program(pointer)] {}};
  return {cudaGraphNodeTypeMemFree, shared(std::move(work))};
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return answer([&] { allocate_in_stream(pointer, bytes, global<DevicePools>().current, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return answer([&] { allocate_in_stream(pointer, bytes, pool, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return answer([&] {
    const bool is_captured = stream_of(stream).captured.is_active();
    if (pointer != nullptr) issue(stream, is_captured ? freeing_node(pointer) : freeing_in_stream(pointer));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return answer([&] {
    require_on_this_device(at(properties));
    at(pool) = Pools::add({properties->maxSize});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return answer([&] {
    auto& pools = global<DevicePools>();
    require(pool != pools.initial, "the default pool cannot be destroyed");
    Pools::remove(pool);
    if (pools.current == pool) pools.current = pools.initial;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return answer([&] {
    Pool& changed = Pools::get(pool);
    if (is_reuse_policy(attribute)) {
      changed.reuse_policies[attribute] = at(static_cast<int*>(value));
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      changed.release_threshold = at(static_cast<uint64_t*>(value));
    } else {
      require(is_high_water_mark(attribute) && at(static_cast<uint64_t*>(value)) == 0,
              "of a pool's accounts only a high-water mark can be set, and only to 0");
      changed.most_used = *changed.used;
    }
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return answer([&] {
    const Pool& asked = Pools::get(pool);
    if (is_reuse_policy(attribute)) {
      at(static_cast<int*>(value)) = asked.reuse_policies[attribute];
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      at(static_cast<uint64_t*>(value)) = asked.release_threshold;
    } else {
      require(attribute >= cudaMemPoolAttrReservedMemCurrent && attribute <= cudaMemPoolAttrUsedMemHigh,
              "a pool has no such attribute");
      at(static_cast<uint64_t*>(value)) =
          is_high_water_mark(attribute) ? asked.most_used : asked.used->load();
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return answer([&] { Pools::get(pool); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return answer([&] {
    require_device(device);
    at(pool) = global<DevicePools>().initial;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return answer([&] {
    require_device(device);
    at(pool) = global<DevicePools>().current;
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return answer([&] {
    require_device(device);
    Pools::get(pool);
    global<DevicePools>().current = pool;
  });
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
