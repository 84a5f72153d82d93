// How many blocks fit on a multiprocessor. A kernel's registers and static shared memory are unknown here,
// and count as none.
#pragma once

#include <cstddef>
#include <ladder/cpu/runtime_api.hpp>

namespace ladder::cpu {
cudaError_t count_resident_blocks(int* blocks, int block, size_t shared_bytes);
cudaError_t suggest_launch(int* grid, int* block, size_t shared_bytes, int block_limit);
}  // namespace ladder::cpu

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int block,
                                                          size_t shared_bytes) {
  return ladder::cpu::count_resident_blocks(blocks, block, shared_bytes);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel, size_t shared_bytes = 0,
                                               int block_limit = 0) {
  return ladder::cpu::suggest_launch(grid, block, shared_bytes, block_limit);
}
