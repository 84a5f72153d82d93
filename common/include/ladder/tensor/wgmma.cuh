// Hopper's instruction for its tensor cores. Four warps, a *warpgroup*, start a wgmma together, and do not
// wait for it. It reads its operands from shared memory by itself, so registers need hold nothing but sums.
#pragma once

#include <ladder/tensor/hopper.cuh>

namespace ladder::tensor {

constexpr int threads_in_warpgroup = 128, rows_of_warpgroup = 64;

// Returns the *descriptor* that tells wgmma of an operand: where it starts, how far it is to the next
// swizzled tile across and to the next eight rows down, all in chunks; and which swizzle it has.
template <int rows_of_tile = swizzle_width>
__device__ uint64_t describe(const uint4* first) {
  constexpr uint64_t next_tile = sizeof(SwizzledTile<rows_of_tile>) / 16,
                     next_rows = sizeof(SwizzledTile<8>) / 16, swizzle = 1;
  return shared_address(first) / 16 % (1 << 14) | next_tile << 16 | next_rows << 32 | swizzle << 62;
}

// Returns what to add to a descriptor for so many steps along k. An operand is *k-major* if its rows run
// along k. A step is then an eighth of a chunk across, and otherwise a row of eight chunks down.
__device__ constexpr int chunks_to(int step, bool is_k_major) { return is_k_major ? step / 8 : step * 8; }

// These two enclose a *group* of wgmmas. The first makes them wait for the warp's own use of their registers.
__device__ inline void begin_wgmmas() {
  if constexpr (has_sm_90a) asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}
__device__ inline void commit_wgmmas() {
  if constexpr (has_sm_90a) asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// An asm statement must list its registers one by one. 64 columns of sums take 32 of them.
#define PIECE(i) \
  "+f"(sums.pieces[i][0]), "+f"(sums.pieces[i][1]), "+f"(sums.pieces[i][2]), "+f"(sums.pieces[i][3])
#define PIECES(i) PIECE(i), PIECE((i) + 1), PIECE((i) + 2), PIECE((i) + 3)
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
#define WGMMA_OF(type, width, operands, ...)                                                           \
  asm volatile("wgmma.mma_async.sync.aligned.m64n" #width "k16.f32." type "." type " {" PLACES_##width \
               "}, " operands                                                                          \
               : SUMS_##width                                                                          \
               : __VA_ARGS__)
#define WGMMA(...)                                               \
  do {                                                           \
    if constexpr (is_fp16<Half>) WGMMA_OF("f16", __VA_ARGS__);   \
    if constexpr (!is_fp16<Half>) WGMMA_OF("bf16", __VA_ARGS__); \
  } while (false)
#define FROM_SHARED \
  "l"(a), "l"(b), "n"(keeps_sums ? 1 : 0), "n"(a_is_k_major ? 0 : 1), "n"(b_is_k_major ? 0 : 1)
#define FROM_REGISTERS "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b)

// Adds 64 x 16 of a times 16 x width of b to the sums, or replaces them. The two ones say: negate neither
// operand.
template <bool a_is_k_major, bool b_is_k_major, bool keeps_sums = true, class Half = bf16, int width>
__device__ void start_wgmma(Accumulators<width>& sums, uint64_t a, uint64_t b) {
  if constexpr (has_sm_90a) {
    if constexpr (width == 64) WGMMA(64, "%32, %33, %34, 1, 1, %35, %36;", FROM_SHARED);
    if constexpr (width == 128) WGMMA(128, "%64, %65, %66, 1, 1, %67, %68;", FROM_SHARED);
    if constexpr (width == 192) WGMMA(192, "%96, %97, %98, 1, 1, %99, %100;", FROM_SHARED);
    if constexpr (width == 256) WGMMA(256, "%128, %129, %130, 1, 1, %131, %132;", FROM_SHARED);
  }
}

// Here each warp has its 16 x 16 of a in registers, as for mma, and b is not k-major.
template <class Half = bf16, int width>
__device__ void start_wgmma(Accumulators<width>& sums, uint4 a, uint64_t b) {
  static_assert(width == 64 || width == 128);
  if constexpr (has_sm_90a) {
    if constexpr (width == 64) WGMMA(64, "{%32, %33, %34, %35}, %36, 1, 1, 1, 1;", FROM_REGISTERS);
    if constexpr (width == 128) WGMMA(128, "{%64, %65, %66, %67}, %68, 1, 1, 1, 1;", FROM_REGISTERS);
  }
}

// Waits until all but the last `pending` of the warp's groups are multiplied. Naming the sums afterwards
// keeps the compiler from reading them any sooner.
template <int pending, int width>
__device__ void wait_for_products(Accumulators<width>& sums) {
  if constexpr (has_sm_90a) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
#pragma unroll
    for (int i = 0; i < width / 8; i += 4) asm volatile("" : PIECES(i));
  }
}

#undef FROM_REGISTERS
#undef FROM_SHARED
#undef WGMMA
#undef WGMMA_OF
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

}  // namespace ladder::tensor
