// cuBLAS on row-major matrices. Floats are never cut to TF32, and sums are always floats.
#pragma once

#include <ladder/problem.hpp>

namespace ladder {

enum class NumberFormat { fp32, bf16, fp16 };

#ifdef LADDER_WITH_CUBLAS
// cublasSgemm: c = a b, where a is m x k and b is k x n.
Baseline cublas_matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k);
// cublasGemmEx: the same, with all three in one 16-bit format.
Baseline cublas_matmul_16_bits(NumberFormat format, const void* a, const void* b, void* c, size_t m, size_t n,
                               size_t k);
// cublasLtMatmul, with the kernel that cuBLASLt's heuristic likes best. It is chosen beforehand, and is not
// timed.
Baseline cublaslt_matmul(NumberFormat format, const void* a, const void* b, void* c, size_t m, size_t n,
                         size_t k);
// cublasSgemv: y = a x.
Baseline cublas_matvec(const float* a, const float* x, float* y, size_t rows, size_t columns);
// cublasSgeam, on an input of rows x columns.
Baseline cublas_transpose(const float* in, float* out, size_t rows, size_t columns);
#else
constexpr MissingLibrary cublas_matmul = without_library("cublas"), cublas_matmul_16_bits = cublas_matmul,
                         cublaslt_matmul = without_library("cublaslt"), cublas_matvec = cublas_matmul,
                         cublas_transpose = cublas_matmul;
#endif

}  // namespace ladder
