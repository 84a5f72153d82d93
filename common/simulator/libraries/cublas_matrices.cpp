// cuBLAS's GEMV, GER and GEAM.
#include <algorithm>

#include "gemm.hpp"

using namespace ladder::simulator::blas;

namespace {

void require_shape(int m, int n) {
  require_at_least("m", m, 0);
  require_at_least("n", n, 0);
}

template <class T>
Operand vector(const char* name, const void* pointer, int64_t n, int increment) {
  require(increment != 0, std::string("the increment of ") + name + " is 0");
  return vector_operand(name, pointer, type_of<T>, n, increment);
}

struct GemvArgument {
  const void* pointer;
  int stride;  // This is a matrix's leading dimension, or a vector's increment.
  long long batch_stride = 0;
};

// y = alpha op(A) x + beta y. The sums are doubles, for the reason that cublas_vectors.cpp gives.
template <class T>
cublasStatus_t gemv(const char* name, LADDER_GEMV_SHAPE, const T* alpha, const GemvArgument& A,
                    const GemvArgument& x, const T* beta, const GemvArgument& y, Batch batch = {}) {
  return answer(name, handle, [&](Call& call) {
    require_shape(m, n);
    require_at_least("the batch count", batch.count, 0);
    const Operand a = matrix_operand("A", A.pointer, type_of<T>, m, n, A.stride)
                          .transposed_if(is_transposed(trans))
                          .in(batch, A.batch_stride);
    const Operand xs = vector<T>("x", x.pointer, a.shape.columns, x.stride).in(batch, x.batch_stride);
    const Operand ys = vector<T>("y", y.pointer, a.shape.rows, y.stride).in(batch, y.batch_stride);
    if (m == 0 || n == 0) return;
    enqueue_gemm(
        call, {call.scalar("alpha", alpha, type_of<T>), call.scalar("beta", beta, type_of<T>), a, xs, ys, ys},
        CUDA_R_64F);
  });
}

// A = alpha x y^T + A, which is a product with k = 1.
template <class T>
void ger(Call& call, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* A,
         int lda) {
  require_shape(m, n);
  const Operand column = vector<T>("x", x, m, incx), row = vector<T>("y", y, n, incy).transposed_if(true);
  const Operand a = matrix_operand("A", A, type_of<T>, m, n, lda);
  enqueue_gemm(call, {call.scalar("alpha", alpha, type_of<T>), {1}, column, row, a, a}, type_of<T>);
}

// C = alpha A + beta B. It goes a tile at a time, so that a transposed operand stays in the cache.
template <class T>
void add(T alpha, const Matrix& a, T beta, const Matrix& b, const Matrix& c) {
  constexpr int64_t tile = 32;
  for (int64_t left = 0; left < c.columns; left += tile)
    for (int64_t top = 0; top < c.rows; top += tile)
      for (int64_t j = left; j < std::min(left + tile, c.columns); ++j)
        for (int64_t i = top; i < std::min(top + tile, c.rows); ++i)
          c.at<T>(i, j) = (alpha == 0 ? 0 : alpha * a.at<T>(i, j)) + (beta == 0 ? 0 : beta * b.at<T>(i, j));
}

template <class T>
void geam(Call& call, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
          const T* alpha_pointer, const T* A, int lda, const T* beta_pointer, const T* B, int ldb, T* C,
          int ldc) {
  require_shape(m, n);
  const Operand a = matrix_operand("A", A, type_of<T>, m, n, lda, transa);
  const Operand b = matrix_operand("B", B, type_of<T>, m, n, ldb, transb);
  const Operand c = matrix_operand("C", C, type_of<T>, m, n, ldc);
  require(
      (A != C || (transa == CUBLAS_OP_N && lda == ldc)) && (B != C || (transb == CUBLAS_OP_N && ldb == ldc)),
      "C may be A or B only if that one is not transposed and has the same leading dimension");
  const Scalar alpha = call.scalar("alpha", alpha_pointer, type_of<T>),
               beta = call.scalar("beta", beta_pointer, type_of<T>);
  if (!alpha.is_known_zero() && A != nullptr) call.reads(a);
  if (!beta.is_known_zero() && B != nullptr) call.reads(b);
  call.writes(c);
  call.enqueue([=] {
    add<T>(alpha.value(), alpha.value() == 0 ? a.shape : a.view(), beta.value(),
           beta.value() == 0 ? b.shape : b.view(), c.view());
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion): T is a type, and
// a Batch says when a pointer leads to pointers.
#define MATRIX_CALLS(S, T)                                                                                   \
  cublasStatus_t cublas##S##gemv(LADDER_GEMV_SHAPE, const T* alpha, const T* A, int lda, const T* x,         \
                                 int incx, const T* beta, T* y, int incy) {                                  \
    return gemv(__func__, handle, trans, m, n, alpha, {A, lda}, {x, incx}, beta, {y, incy});                 \
  }                                                                                                          \
  cublasStatus_t cublas##S##gemvBatched(LADDER_GEMV_SHAPE, const T* alpha, const T* const A[], int lda,      \
                                        const T* const x[], int incx, const T* beta, T* const y[], int incy, \
                                        int count) {                                                         \
    return gemv(__func__, handle, trans, m, n, alpha, {A, lda}, {x, incx}, beta, {y, incy}, {count, true});  \
  }                                                                                                          \
  cublasStatus_t cublas##S##gemvStridedBatched(                                                              \
      LADDER_GEMV_SHAPE, const T* alpha, const T* A, int lda, long long stride_a, const T* x, int incx,      \
      long long stride_x, const T* beta, T* y, int incy, long long stride_y, int count) {                    \
    return gemv(__func__, handle, trans, m, n, alpha, {A, lda, stride_a}, {x, incx, stride_x}, beta,         \
                {y, incy, stride_y}, {count});                                                               \
  }                                                                                                          \
  cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx,   \
                                const T* y, int incy, T* A, int lda) {                                       \
    return answer(__func__, handle, [&](Call& call) { ger(call, m, n, alpha, x, incx, y, incy, A, lda); });  \
  }                                                                                                          \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,  \
                                 int m, int n, const T* alpha, const T* A, int lda, const T* beta,           \
                                 const T* B, int ldb, T* C, int ldc) {                                       \
    return answer(__func__, handle, [&](Call& call) {                                                        \
      geam(call, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc);                                 \
    });                                                                                                      \
  }

MATRIX_CALLS(S, float)
MATRIX_CALLS(D, double)
// NOLINTEND(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion)
