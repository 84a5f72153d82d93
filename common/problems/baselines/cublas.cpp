// cuBLAS is column-major, so it sees each of our matrices as its transpose.
#include <cublas_v2.h>

#include <climits>
#include <ladder/baselines/cublas.hpp>

namespace ladder {
namespace {

constexpr float one = 1, zero = 0;

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw Skip(std::string("cuBLAS says: ") + cublasGetStatusString(status));
}

cublasHandle_t handle() {
  static cublasHandle_t shared = [] {
    cublasHandle_t created = nullptr;
    require(cublasCreate(&created));
    // Floats keep all their bits, as in the default mode, and partial sums are never rounded to bf16.
    require(cublasSetMathMode(created, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    return created;
  }();
  return shared;
}

int as_int(size_t extent) {
  if (extent > INT_MAX) throw Skip("cuBLAS's extents are 32-bit");
  return static_cast<int>(extent);
}

}  // namespace

// The transpose of a b is the product of the transposes, in the other order.
Baseline cublas_matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  return {"cublas", Kind::library, [=] {
            require(cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, as_int(n), as_int(m), as_int(k), &one, b,
                                as_int(n), a, as_int(k), &zero, c, as_int(n)));
          }};
}

Baseline cublas_matmul_bf16(const void* a, const void* b, void* c, size_t m, size_t n, size_t k) {
  return {"cublas", Kind::library, [=] {
            require(cublasGemmEx(handle(), CUBLAS_OP_N, CUBLAS_OP_N, as_int(n), as_int(m), as_int(k), &one, b,
                                 CUDA_R_16BF, as_int(n), a, CUDA_R_16BF, as_int(k), &zero, c, CUDA_R_16BF,
                                 as_int(n), CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
          }};
}

Baseline cublas_matvec(const float* a, const float* x, float* y, size_t rows, size_t columns) {
  return {"cublas", Kind::library, [=] {
            require(cublasSgemv(handle(), CUBLAS_OP_T, as_int(columns), as_int(rows), &one, a,
                                as_int(columns), x, 1, &zero, y, 1));
          }};
}

Baseline cublas_transpose(const float* in, float* out, size_t rows, size_t columns) {
  return {"cublas", Kind::library, [=] {
            require(cublasSgeam(handle(), CUBLAS_OP_T, CUBLAS_OP_N, as_int(rows), as_int(columns), &one, in,
                                as_int(columns), &zero, out, as_int(rows), out, as_int(rows)));
          }};
}

}  // namespace ladder
