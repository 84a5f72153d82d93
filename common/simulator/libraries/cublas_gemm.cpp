// cuBLAS's thirteen GEMM calls, which differ only in how they spell their types and batches.
#include "gemm.hpp"

using namespace ladder::simulator::blas;

namespace {

struct Shape {
  cublasOperation_t transa, transb;
  int m, n, k;
};

struct GemmArgument {
  const void* pointer;
  cudaDataType type;
  int ld;
  long long batch_stride = 0;
};

cublasStatus_t gemm(const char* name, cublasHandle_t handle, const Shape& shape, ComputeType compute,
                    const void* alpha, const GemmArgument& A, const GemmArgument& B, const void* beta,
                    const GemmArgument& C, Batch batch = {}) {
  return answer(name, handle, [&](Call& call) {
    require_at_least("m", shape.m, 0);
    require_at_least("n", shape.n, 0);
    require_at_least("k", shape.k, 0);
    require_at_least("the batch count", batch.count, 0);
    const auto operand = [&](const char* letter, const GemmArgument& given, int rows, int columns,
                             cublasOperation_t operation) {
      return matrix_operand(letter, given.pointer, given.type, rows, columns, given.ld, operation)
          .in(batch, given.batch_stride);
    };
    const Operand a = operand("A", A, shape.m, shape.k, shape.transa);
    const Operand b = operand("B", B, shape.k, shape.n, shape.transb);
    const Operand c = operand("C", C, shape.m, shape.n, CUBLAS_OP_N);
    require_supported(compute.value, a, b, c);
    const cudaDataType scale = scale_type(compute.value);
    enqueue_gemm(call, {call.scalar("alpha", alpha, scale), call.scalar("beta", beta, scale), a, b, c, c},
                 scale);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion): T is a type, and
// a Batch says when a pointer leads to pointers.
#define GEMM_CALLS(S, T)                                                                                   \
  cublasStatus_t cublas##S##gemm(LADDER_GEMM_SHAPE, const T* alpha, const T* A, int lda, const T* B,       \
                                 int ldb, const T* beta, T* C, int ldc) {                                  \
    return gemm(__func__, handle, {transa, transb, m, n, k}, type_of<T>, alpha, {A, type_of<T>, lda},      \
                {B, type_of<T>, ldb}, beta, {C, type_of<T>, ldc});                                         \
  }                                                                                                        \
  cublasStatus_t cublas##S##gemmBatched(LADDER_GEMM_SHAPE, const T* alpha, const T* const A[], int lda,    \
                                        const T* const B[], int ldb, const T* beta, T* const C[], int ldc, \
                                        int count) {                                                       \
    return gemm(__func__, handle, {transa, transb, m, n, k}, type_of<T>, alpha, {A, type_of<T>, lda},      \
                {B, type_of<T>, ldb}, beta, {C, type_of<T>, ldc}, {count, true});                          \
  }                                                                                                        \
  cublasStatus_t cublas##S##gemmStridedBatched(                                                            \
      LADDER_GEMM_SHAPE, const T* alpha, const T* A, int lda, long long stride_a, const T* B, int ldb,     \
      long long stride_b, const T* beta, T* C, int ldc, long long stride_c, int count) {                   \
    return gemm(__func__, handle, {transa, transb, m, n, k}, type_of<T>, alpha,                            \
                {A, type_of<T>, lda, stride_a}, {B, type_of<T>, ldb, stride_b}, beta,                      \
                {C, type_of<T>, ldc, stride_c}, {count});                                                  \
  }

GEMM_CALLS(S, float)
GEMM_CALLS(D, double)
GEMM_CALLS(H, __half)

cublasStatus_t cublasSgemmEx(LADDER_GEMM_SHAPE, const float* alpha, const void* A, cudaDataType a_type,
                             int lda, const void* B, cudaDataType b_type, int ldb, const float* beta, void* C,
                             cudaDataType c_type, int ldc) {
  return gemm(__func__, handle, {transa, transb, m, n, k}, CUBLAS_COMPUTE_32F, alpha, {A, a_type, lda},
              {B, b_type, ldb}, beta, {C, c_type, ldc});
}

cublasStatus_t cublasGemmEx(LADDER_GEMM_SHAPE, const void* alpha, const void* A, cudaDataType a_type, int lda,
                            const void* B, cudaDataType b_type, int ldb, const void* beta, void* C,
                            cudaDataType c_type, int ldc, ComputeType compute, cublasGemmAlgo_t) {
  return gemm(__func__, handle, {transa, transb, m, n, k}, compute, alpha, {A, a_type, lda}, {B, b_type, ldb},
              beta, {C, c_type, ldc});
}

cublasStatus_t cublasGemmBatchedEx(LADDER_GEMM_SHAPE, const void* alpha, const void* const A[],
                                   cudaDataType a_type, int lda, const void* const B[], cudaDataType b_type,
                                   int ldb, const void* beta, void* const C[], cudaDataType c_type, int ldc,
                                   int count, ComputeType compute, cublasGemmAlgo_t) {
  return gemm(__func__, handle, {transa, transb, m, n, k}, compute, alpha, {A, a_type, lda}, {B, b_type, ldb},
              beta, {C, c_type, ldc}, {count, true});
}

cublasStatus_t cublasGemmStridedBatchedEx(LADDER_GEMM_SHAPE, const void* alpha, const void* A,
                                          cudaDataType a_type, int lda, long long stride_a, const void* B,
                                          cudaDataType b_type, int ldb, long long stride_b, const void* beta,
                                          void* C, cudaDataType c_type, int ldc, long long stride_c,
                                          int count, ComputeType compute, cublasGemmAlgo_t) {
  return gemm(__func__, handle, {transa, transb, m, n, k}, compute, alpha, {A, a_type, lda, stride_a},
              {B, b_type, ldb, stride_b}, beta, {C, c_type, ldc, stride_c}, {count});
}
// NOLINTEND(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion)
