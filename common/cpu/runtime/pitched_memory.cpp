// Pitched memory is plain memory, handled a row at a time so that the padding stays unwritten.
#include <cstdint>
#include <ladder/cpu/pitched_memory.hpp>

#include "errors.hpp"

using ladder::cpu::device_state;
using ladder::cpu::remember;

namespace {

constexpr size_t row_alignment = 512;  // as on a card, so that rows fall on the same sectors

template <class Action>
cudaError_t for_each_row(size_t height, Action action) {
  cudaError_t result = device_state();
  for (size_t row = 0; row < height && result == cudaSuccess; ++row) result = action(row);
  return result;
}

}  // namespace

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + row_alignment - 1) / row_alignment * row_alignment;
  size_t bytes;
  if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)) bytes = SIZE_MAX;  // which is refused
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  if (width > to_pitch || width > from_pitch) return remember(cudaErrorInvalidPitchValue);
  return for_each_row(height, [&](size_t row) {
    return cudaMemcpy(static_cast<char*>(to) + row * to_pitch,
                      static_cast<const char*>(from) + row * from_pitch, width, kind);
  });
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int byte, size_t width, size_t height) {
  if (width > pitch && height > 1) return remember(cudaErrorInvalidValue);
  return for_each_row(
      height, [&](size_t row) { return cudaMemset(static_cast<char*>(pointer) + row * pitch, byte, width); });
}
