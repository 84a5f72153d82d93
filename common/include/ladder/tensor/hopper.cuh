// Hopper's instructions for moving tiles and for waiting, each wrapped in a small function. The headings have
// their names in the PTX manual.
#pragma once

#include <cuda.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <ladder/tensor/architecture.cuh>
#include <ladder/tensor/launch.cuh>
#include <ladder/tensor/layouts.cuh>
#include <ladder/warp.hpp>

namespace ladder::tensor {

// ---- Picking a warp, and a lane ----

// The TMA and wgmma take their operands from *uniform registers*, of which a warp has one set. The compiler
// keeps a value there only if it can see that all lanes agree on it, and otherwise moves it there for every
// instruction.

// The shuffle shows it that they do. The whole warp must call it.
__device__ inline unsigned warp_index() { return __shfl_sync(all_lanes, threadIdx.x / 32, 0); }

// Returns true in one lane only, and the compiler knows that. The whole warp must call it.
__device__ inline bool is_elected() {
  unsigned is_this_lane = 0;
  if constexpr (has_sm_90a)
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(is_this_lane));
  return is_this_lane;
}

// ---- mbarrier ----

// An mbarrier is a barrier that is an object in shared memory. Arriving and waiting are separate, so a thread
// may do either alone. It can also wait for bytes, which the TMA counts off as they land.

__device__ inline unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

// When all the expected threads have arrived, the barrier's phase ends and the next begins.
class Barrier {
 public:
  __device__ void set_up(unsigned arrivals) {
    if constexpr (has_sm_90a) {
      asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(arrivals) : "memory");
    }
  }

  __device__ void arrive() {
    if constexpr (has_sm_90a) asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address()) : "memory");
  }

  // Arrives, and makes the phase also wait for that many bytes.
  __device__ void arrive_expecting(unsigned bytes) {
    if constexpr (has_sm_90a) {
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address()), "r"(bytes)
                   : "memory");
    }
  }

  // Arrives at the same barrier in one of the cluster's blocks. A block that is in no cluster has rank 0.
  __device__ void arrive_in_block(unsigned rank) {
    if constexpr (has_sm_90a) {
      unsigned twin;
      asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(twin) : "r"(address()), "r"(rank));
      asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(twin) : "memory");
    }
  }

  // The barrier knows only whether its phase is odd or even, so no thread may fall two phases behind. Phase
  // -1 is over from the start.
  __device__ void wait_for_end_of(int phase) {
    if constexpr (has_sm_90a) {
      for (unsigned is_over = 0; !is_over;) {  // NOLINT(bugprone-infinite-loop): the asm sets it
        asm volatile(
            "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
            : "=r"(is_over)
            : "r"(address()), "r"(phase & 1)
            : "memory");
      }
    }
  }

  __device__ unsigned address() const { return shared_address(&state_); }

 private:
  uint64_t state_;
};

// The thread that has set barriers up calls this, before the TMA or another block may use them.
__device__ inline void publish_barriers() {
  if constexpr (has_sm_90a) asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

// __syncthreads() for all the blocks of a cluster.
__device__ inline void sync_cluster() {
  if constexpr (has_sm_90a) asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// The TMA and wgmma reach shared memory by another path than a thread's stores, the *async proxy*. Each
// thread that has written what they are to read must call this, before the barrier.
__device__ inline void fence_async_proxy() {
  if constexpr (has_sm_90a) asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// ---- cp.async.bulk.tensor ----

// The *TMA*, or tensor memory accelerator, is Hopper's copy engine. One thread names a tile's corner, and the
// TMA does the rest: addresses, the swizzle, and the edges, past which it reads zeros and writes nothing.

// Only the driver's API can make a map. Asking the runtime for the function spares us linking the driver.
inline auto map_encoder() {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, 0));
#else
  check(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, 0));
#endif
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// Tells the TMA where an array lies, and that it goes in swizzled tiles of these extents. The axis along
// which elements are neighbours comes first. Its rows must be whole chunks.
template <int axes, class Half>
CUtensorMap map_of(const Half* elements, const cuuint64_t (&extents)[axes], const cuuint32_t (&tile)[axes]) {
  static const auto encode = map_encoder();
  if (*std::ranges::max_element(extents) > INT_MAX - 256)  // A tile may hang over the edge.
    throw Skip("the TMA's coordinates are ints");
  cuuint64_t pitches[axes];
  cuuint32_t strides[axes];
  for (int axis = 0; axis < axes; ++axis) {
    pitches[axis] = extents[axis] * (axis == 0 ? sizeof(Half) : pitches[axis - 1]);
    strides[axis] = 1;
  }
  CUtensorMap map;
  const CUresult result = encode(
      &map, is_fp16<Half> ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16 : CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, axes,
      const_cast<Half*>(elements), extents, pitches, tile, strides, CU_TENSOR_MAP_INTERLEAVE_NONE,
      CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) throw DeviceError(cudaErrorInvalidValue);
  return map;
}

template <class Element>
CUtensorMap map_of(const Matrix<Element>& matrix, unsigned tile_rows) {
  return map_of<2>(matrix.elements, {matrix.columns, matrix.rows}, {swizzle_width, tile_rows});
}

// The TMA reads a map from global memory when it first needs it. This starts that sooner.
__device__ inline void prefetch(const CUtensorMap& map) {
  if constexpr (has_sm_90a) asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// In a cluster of several blocks, the swizzled tile lands in all of them, and counts on the barrier of each.
template <int blocks = 1>
__device__ void start_load(void* tile, const CUtensorMap& from, int top, int left, Barrier& landed) {
  if constexpr (has_sm_90a && blocks == 1) {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(tile)),
        "l"(&from), "r"(left), "r"(top), "r"(landed.address())
        : "memory");
  } else if constexpr (has_sm_90a) {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(tile)),
        "l"(&from), "r"(left), "r"(top), "r"(landed.address()), "h"(uint16_t{(1 << blocks) - 1})
        : "memory");
  }
}

// The same for a map of four axes. A corner may be negative.
__device__ inline void start_load(void* tile, const CUtensorMap& from, int4 corner, Barrier& landed) {
  if constexpr (has_sm_90a) {
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3, %4, %5}], [%6];" ::"r"(shared_address(tile)),
        "l"(&from), "r"(corner.x), "r"(corner.y), "r"(corner.z), "r"(corner.w), "r"(landed.address())
        : "memory");
  }
}

// An access with this *cache policy* has L2 let its data go before any other.
__device__ inline uint64_t evict_first() {
  uint64_t policy = 0;
  if constexpr (has_sm_90a) asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
  return policy;
}

// Nothing reads c soon, so L2 is told to let it go before the operands.
__device__ inline void start_store(const CUtensorMap& to, int top, int left, const void* tile) {
  if constexpr (has_sm_90a) {
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group.L2::cache_hint [%0, {%1, %2}], [%3], %4;" ::
            "l"(&to),
        "r"(left), "r"(top), "r"(shared_address(tile)), "l"(evict_first())
        : "memory");
    asm volatile("cp.async.bulk.commit_group;");
  }
}

__device__ inline void start_store(const CUtensorMap& to, int4 corner, const void* tile) {
  if constexpr (has_sm_90a) {
    asm volatile(
        "cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];" ::"l"(&to),
        "r"(corner.x), "r"(corner.y), "r"(corner.z), "r"(corner.w), "r"(shared_address(tile))
        : "memory");
    asm volatile("cp.async.bulk.commit_group;");
  }
}

// Waits until the TMA has read all but the last `pending` of the tiles that this thread gave it.
template <int pending>
__device__ void wait_for_stores() {
  if constexpr (has_sm_90a) asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

// ---- cp.async.bulk ----

// Bytes that lie in one run need no map. The run must be whole chunks, and start on one.

// This is for data that is read once, so L2 is told to let it go first.
__device__ inline void start_streaming(void* to, const void* from, unsigned bytes, Barrier& landed) {
  if constexpr (has_sm_90a) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint "
        "[%0], [%1], %2, [%3], %4;" ::"r"(shared_address(to)),
        "l"(from), "r"(bytes), "r"(landed.address()), "l"(evict_first())
        : "memory");
  }
}

__device__ inline void prefetch_to_l2(const void* from, unsigned bytes) {
  if constexpr (has_sm_90a)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(bytes) : "memory");
}

// ---- stmatrix ----

// stmatrix is ldmatrix in reverse. The whole warp must call it.
__device__ inline void store_matrices(uint4* row, uint4 pairs) {
  if constexpr (has_sm_90a) {
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
        "r"(pairs.x), "r"(pairs.y), "r"(pairs.z), "r"(pairs.w)
        : "memory");
  }
}

// ---- setmaxnreg ----

// Three warpgroups start with 168 registers for each thread. Those that multiply need more, so the one
// that only fetches gives up most of its own.
__device__ inline void give_up_registers() {
  if constexpr (has_sm_90a) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
}
__device__ inline void take_registers() {
  if constexpr (has_sm_90a) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
}

}  // namespace ladder::tensor
