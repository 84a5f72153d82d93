// cuBLAS on row-major matrices. Floats are never cut to TF32, and sums are always floats.
#pragma once

#include <ladder/problem.hpp>

namespace ladder {

#ifdef LADDER_WITH_CUBLAS
// cublasSgemm: c = a b, where a is m x k and b is k x n.
Baseline cublas_matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k);
// cublasGemmEx: the same, with all three in bf16.
Baseline cublas_matmul_bf16(const void* a, const void* b, void* c, size_t m, size_t n, size_t k);
// cublasSgemv: y = a x.
Baseline cublas_matvec(const float* a, const float* x, float* y, size_t rows, size_t columns);
// cublasSgeam, on an input of rows x columns.
Baseline cublas_transpose(const float* in, float* out, size_t rows, size_t columns);
#else
constexpr MissingLibrary cublas_matmul = without_library("cublas"), cublas_matmul_bf16 = cublas_matmul,
                         cublas_matvec = cublas_matmul, cublas_transpose = cublas_matmul;
#endif

}  // namespace ladder
