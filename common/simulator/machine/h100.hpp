// The GPU that is simulated. Its limits are an H100's, so that a launch fails on both or on neither.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ladder::simulator {

// The shape of a grid, a cluster or a block, or a place in one. The machine knows none of CUDA's own types.
struct Dim3 {
  unsigned x = 1, y = 1, z = 1;

  constexpr uint64_t count() const { return uint64_t{x} * y * z; }

  // The coordinates of an item of this shape, where x counts fastest.
  constexpr Dim3 index_of(uint64_t number) const {
    return {static_cast<unsigned>(number % x), static_cast<unsigned>(number / x % y),
            static_cast<unsigned>(number / x / y)};
  }

  friend constexpr bool operator==(Dim3, Dim3) = default;
};

constexpr unsigned warp_size = 32;

namespace h100 {

constexpr unsigned max_threads_per_block = 1024, max_threads_per_multiprocessor = 2048;
constexpr unsigned max_blocks_per_multiprocessor = 32, max_blocks_per_cluster = 8;
constexpr Dim3 max_block{1024, 1024, 64}, max_grid{0x7fffffff, 65535, 65535};
constexpr unsigned registers_per_multiprocessor = 65536, max_registers_per_thread = 255;

constexpr size_t default_shared_bytes = size_t{48} << 10, max_shared_bytes = size_t{227} << 10;
constexpr size_t reserved_shared_bytes = size_t{1} << 10;  // The system takes these from every block.
constexpr size_t shared_bytes_per_multiprocessor = max_shared_bytes + reserved_shared_bytes;
constexpr size_t constant_bytes = size_t{64} << 10, max_local_bytes = size_t{512} << 10;

}  // namespace h100
}  // namespace ladder::simulator
