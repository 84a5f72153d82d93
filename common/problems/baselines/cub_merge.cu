#include <ladder/baselines/cub_blocks.hpp>

#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>

#include "with_scratch.hpp"

namespace {
struct Less {
  __device__ bool operator()(unsigned x, unsigned y) const { return x < y; }
};
}  // namespace

ladder::Baseline ladder::cub_merge(const unsigned* a, int a_count, const unsigned* b, int b_count,
                                   unsigned* merged) {
  return cub_baseline(size_t{0} + a_count + b_count, [=](void* scratch, size_t& scratch_bytes, auto) {
    return cub::DeviceMerge::MergeKeys(scratch, scratch_bytes, a, a_count, b, b_count, merged, Less{});
  });
}
#else
ladder::Baseline ladder::cub_merge(const unsigned*, int, const unsigned*, int, unsigned*) {
  return Baseline::missing("cub", Kind::library, "this toolkit's CUB is too old to have a merge");
}
#endif
