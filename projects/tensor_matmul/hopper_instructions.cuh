// Hopper's own instructions, each wrapped in a small function. The PTX manual knows them by these names.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "architecture.cuh"
#include "layouts.cuh"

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
      asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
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
      for (unsigned is_over = 0; !is_over;) {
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
  ladder::check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, 0));
#else
  ladder::check(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, 0));
#endif
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// Tells the TMA where a matrix lies, and that it goes in swizzled tiles of so many rows.
template <class Element>
CUtensorMap map_of(const Matrix<Element>& matrix, unsigned tile_rows) {
  static const auto encode = map_encoder();
  const cuuint64_t extents[] = {matrix.columns, matrix.rows}, pitch = matrix.columns * sizeof(bf16);
  const cuuint32_t tile[] = {swizzle_width, tile_rows}, strides[] = {1, 1};
  CUtensorMap map;
  const CUresult result =
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, const_cast<bf16*>(matrix.elements), extents, &pitch,
             tile, strides, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) throw ladder::DeviceError(cudaErrorInvalidValue);
  return map;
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

// Nothing reads c soon, so L2 is told to let it go before the operands.
__device__ inline void start_store(const CUtensorMap& to, int top, int left, const void* tile) {
  if constexpr (has_sm_90a) {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group.L2::cache_hint [%0, {%1, %2}], [%3], %4;" ::
            "l"(&to),
        "r"(left), "r"(top), "r"(shared_address(tile)), "l"(policy)
        : "memory");
    asm volatile("cp.async.bulk.commit_group;");
  }
}

// Waits until the TMA has read all but the last `pending` of the tiles that this thread gave it.
template <int pending>
__device__ void wait_for_stores() {
  if constexpr (has_sm_90a) asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

// ---- wgmma ----

// Four warps, a *warpgroup*, start a wgmma together, and do not wait for it. It reads a and b from shared
// memory by itself, so registers hold nothing but sums.

using WideStage = Stage<256>;
using WideAccumulators = Accumulators<WideStage::width>;  // 128 registers in each lane

constexpr int threads_in_warpgroup = 128, rows_of_warpgroup = 64;

// Returns the *descriptor* that tells wgmma of an operand: where it starts, how far it is to the next
// swizzled tile across and to the next eight rows down, all in chunks; and which swizzle it has.
__device__ inline uint64_t describe(const uint4* first) {
  constexpr uint64_t next_tile = sizeof(WideStage::b[0]) / 16, next_rows = sizeof(SwizzledTile<8>) / 16,
                     swizzle = 1;
  return shared_address(first) / 16 % (1 << 14) | next_tile << 16 | next_rows << 32 | swizzle << 62;
}

// An asm statement must list its registers one by one.
#define PIECE(i) \
  "+f"(sums.pieces[i][0]), "+f"(sums.pieces[i][1]), "+f"(sums.pieces[i][2]), "+f"(sums.pieces[i][3])
#define PIECES(i) PIECE(i), PIECE(i + 1), PIECE(i + 2), PIECE(i + 3)
#define ALL_SUMS PIECES(0), PIECES(4), PIECES(8), PIECES(12), PIECES(16), PIECES(20), PIECES(24), PIECES(28)

// Adds 64 x 16 of a times 16 x 256 of b. The flags at the end say: keep the sums, negate neither operand,
// a's rows run along k, and b's do not.
__device__ inline void start_wgmma(WideAccumulators& sums, uint64_t a, uint64_t b) {
  if constexpr (has_sm_90a) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, "
        "%21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, "
        "%40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, "
        "%59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, "
        "%78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, "
        "%97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, "
        "%113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127}, "
        "%128, %129, 1, 1, 1, 0, 1;"
        : ALL_SUMS
        : "l"(a), "l"(b));
  }
}

// Waits until all but the last `pending` of the warp's stages are multiplied. Naming the sums keeps the
// compiler from reading them any sooner.
template <int pending>
__device__ void wait_for_products(WideAccumulators& sums) {
  if constexpr (has_sm_90a)
    asm volatile("wgmma.wait_group.sync.aligned %128;" : ALL_SUMS : "n"(pending) : "memory");
}

#undef ALL_SUMS
#undef PIECES
#undef PIECE

// The block's first warpgroup has the upper 64 rows of the tile, and the second the lower.
__device__ inline void start_products(WideAccumulators& sums, const WideStage& stage) {
  if constexpr (has_sm_90a) {
    const uint64_t a = describe(stage.a.chunks[threadIdx.x / threads_in_warpgroup * rows_of_warpgroup]);
    const uint64_t b = describe(stage.b[0].chunks[0]);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");  // our own use of the sums comes first
    // A step along k is an eighth of a chunk across a, and a row of eight chunks down b.
#pragma unroll
    for (int step = 0; step < WideStage::tile_k; step += 16) start_wgmma(sums, a + step / 8, b + step * 8);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }
}
