// Hopper's own instructions, each wrapped in a small function. The PTX manual knows them by these names.
#pragma once

#include <cuda.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <ladder/warp.hpp>

#include "architecture.cuh"
#include "layouts.cuh"

// ---- Picking a warp, and a lane ----

// The TMA and wgmma take their operands from *uniform registers*, of which a warp has one set. The compiler
// keeps a value there only if it can see that all lanes agree on it, and otherwise moves it there for every
// instruction.

// The shuffle shows it that they do. The whole warp must call it.
__device__ inline unsigned warp_index() { return __shfl_sync(ladder::all_lanes, threadIdx.x / 32, 0); }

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
  if (std::max(matrix.rows, matrix.columns) > INT_MAX - 256)  // A tile may hang over the edge.
    throw ladder::Skip("the TMA's coordinates are ints");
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

// ---- griddepcontrol ----

// A kernel that is launched as a *dependent* may start while the one before is still running, which hides the
// gap between the two. The earlier kernel says when it may start. The dependent must then wait before it
// touches what the earlier one writes.

__device__ inline void let_dependent_start() {
  if constexpr (has_sm_90a) asm volatile("griddepcontrol.launch_dependents;");
}

__device__ inline void wait_for_earlier_kernel() {
  if constexpr (has_sm_90a) asm volatile("griddepcontrol.wait;" ::: "memory");
}

// <<<...>>> has no place for that, nor for the size of a cluster.
struct LaunchOptions {
  unsigned grid, block;
  size_t shared_bytes = 0;
  unsigned cluster = 1;
  bool is_dependent = false;
};

template <class Kernel, class... Arguments>
void launch_with(const LaunchOptions& options, Kernel kernel, const Arguments&... arguments) {
  cudaLaunchAttribute attributes[] = {
      {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
       .val = {.programmaticStreamSerializationAllowed = options.is_dependent}},
      {.id = cudaLaunchAttributeClusterDimension, .val = {.clusterDim = {options.cluster, 1, 1}}}};
  const cudaLaunchConfig_t config{.gridDim = options.grid,
                                  .blockDim = options.block,
                                  .dynamicSmemBytes = options.shared_bytes,
                                  .attrs = attributes,
                                  .numAttrs = options.cluster > 1 ? 2u : 1u};
  ladder::check(cudaLaunchKernelEx(&config, kernel, arguments...));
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

// An asm statement must list its registers one by one. 64 columns of sums take 32 of them.
#define PIECE(i) \
  "+f"(sums.pieces[i][0]), "+f"(sums.pieces[i][1]), "+f"(sums.pieces[i][2]), "+f"(sums.pieces[i][3])
#define PIECES(i) PIECE(i), PIECE(i + 1), PIECE(i + 2), PIECE(i + 3)
#define SUMS_64 PIECES(0), PIECES(4)
#define SUMS_128 SUMS_64, PIECES(8), PIECES(12)
#define SUMS_192 SUMS_128, PIECES(16), PIECES(20)
#define SUMS_256 SUMS_192, PIECES(24), PIECES(28)
#define PLACES_64                                                          \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define PLACES_128                                                                     \
  PLACES_64                                                                            \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define PLACES_192                                                                     \
  PLACES_128                                                                           \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, " \
  "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define PLACES_256                                                                                 \
  PLACES_192                                                                                       \
  ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define WGMMA(width, operands)                                                                 \
  asm volatile("wgmma.mma_async.sync.aligned.m64n" #width "k16.f32.bf16.bf16 {" PLACES_##width \
               "}, " operands                                                                  \
               : SUMS_##width                                                                  \
               : "l"(a), "l"(b), "n"(Stage::a_is_k_major ? 0 : 1), "n"(Stage::b_is_k_major ? 0 : 1))

// Adds 64 x 16 of a times 16 x width of b. The three ones say: keep the sums, and negate neither operand.
template <class Stage>
__device__ void start_wgmma(Accumulators<Stage::width>& sums, uint64_t a, uint64_t b) {
  if constexpr (has_sm_90a) {
    if constexpr (Stage::width == 64) WGMMA(64, "%32, %33, 1, 1, 1, %34, %35;");
    if constexpr (Stage::width == 128) WGMMA(128, "%64, %65, 1, 1, 1, %66, %67;");
    if constexpr (Stage::width == 192) WGMMA(192, "%96, %97, 1, 1, 1, %98, %99;");
    if constexpr (Stage::width == 256) WGMMA(256, "%128, %129, 1, 1, 1, %130, %131;");
  }
}

// Waits until all but the last `pending` of the warp's stages are multiplied. Naming the sums afterwards
// keeps the compiler from reading them any sooner.
template <int pending, int width>
__device__ void wait_for_products(Accumulators<width>& sums) {
  if constexpr (has_sm_90a) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
#pragma unroll
    for (int i = 0; i < width / 8; i += 4) asm volatile("" : PIECES(i));
  }
}

#undef WGMMA
#undef PLACES_256
#undef PLACES_192
#undef PLACES_128
#undef PLACES_64
#undef SUMS_256
#undef SUMS_192
#undef SUMS_128
#undef SUMS_64
#undef PIECES
#undef PIECE

// Each of the block's warpgroups has 64 rows of the tile.
template <class Stage>
__device__ void start_products(Accumulators<Stage::width>& sums, const Stage& stage, unsigned warpgroup) {
  if constexpr (has_sm_90a) {
    const uint64_t a = describe(stage.a.chunks[warpgroup * rows_of_warpgroup]);
    const uint64_t b = describe(stage.b[0].chunks[0]);
    // A step along k is an eighth of a chunk across a k-major operand, and a row of eight chunks down
    // another.
    const auto chunks_to = [](int step, bool is_k_major) { return is_k_major ? step / 8 : step * 8; };
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");  // our own use of the sums comes first
#pragma unroll
    for (int step = 0; step < Stage::tile_k; step += 16)
      start_wgmma<Stage>(sums, a + chunks_to(step, Stage::a_is_k_major),
                         b + chunks_to(step, Stage::b_is_k_major));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }
}
