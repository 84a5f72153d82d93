// A matrix in global memory, as the kernels for tensor cores take it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <type_traits>

namespace ladder::tensor {

using bf16 = __nv_bfloat16;
using fp16 = __half;

// The tensor cores take either kind of 16-bit float. A template's `Half` is one of the two.
template <class Half>
constexpr bool is_fp16 = std::is_same_v<std::remove_const_t<Half>, fp16>;

// Row-major, as on day 3.
template <class Element>
struct Matrix {
  Element* elements;
  size_t rows, columns;

  __device__ Element* at(size_t row, size_t column) const { return elements + row * columns + column; }
  __device__ bool has(size_t row, size_t column) const { return row < rows && column < columns; }

  // Whether each row is whole chunks of 16 bytes, which is what the fast ways to copy need.
  __host__ __device__ bool has_chunks() const { return columns % 8 == 0; }
};

}  // namespace ladder::tensor
