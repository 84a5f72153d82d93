// cuBLASLt's matmul. Its handle is a cuBLAS handle, because programs may cast one to the other.
#include <fmt/format.h>

#include "cublas_lt_descriptors.hpp"
#include "gemm.hpp"
#include "handles.hpp"

using namespace ladder::simulator;
using namespace ladder::simulator::blas;

namespace {

cublasHandle_t plain(cublasLtHandle_t handle) { return reinterpret_cast<cublasHandle_t>(handle); }

Operand operand_of(const char* name, cublasLtMatrixLayout_t layout,
                   cublasOperation_t operation = CUBLAS_OP_N) {
  require(Handles<cublasLtMatrixLayoutOpaque_t>::is_live(layout),
          fmt::format("the layout of {} was never created, or it has been destroyed", name));
  require(layout->order == CUBLASLT_ORDER_COL || layout->order == CUBLASLT_ORDER_ROW,
          "the simulator has only the row-major and column-major orders", CUBLAS_STATUS_NOT_SUPPORTED);
  require(layout->rows >= 0 && layout->columns >= 0 && layout->batch_count >= 0, "a size is negative");
  // A row-major matrix is the transpose of a column-major one.
  const Operand operand =
      matrix_operand(name, nullptr, layout->type, layout->rows, layout->columns, layout->ld,
                     layout->order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N);
  return operand.in({layout->batch_count}, layout->batch_stride).transposed_if(is_transposed(operation));
}

void add_epilogue(Gemm& gemm, const cublasLtMatmulDescOpaque_t& matmul) {
  const int activation = matmul.epilogue & ~CUBLASLT_EPILOGUE_BIAS;
  require(activation <= CUBLASLT_EPILOGUE_RELU || activation == CUBLASLT_EPILOGUE_GELU,
          "the simulator has the BIAS, RELU and GELU epilogues, but not AUX, DRELU, DGELU or BGRAD",
          CUBLAS_STATUS_NOT_SUPPORTED);
  if (activation == CUBLASLT_EPILOGUE_RELU) gemm.activation = Activation::relu;
  if (activation == CUBLASLT_EPILOGUE_GELU) gemm.activation = Activation::gelu;
  if ((matmul.epilogue & CUBLASLT_EPILOGUE_BIAS) == 0) return;

  const Matrix& d = gemm.d.shape;
  require(d.row_stride == 1, "a bias needs a column-major D", CUBLAS_STATUS_NOT_SUPPORTED);
  const cudaDataType type = matmul.bias_type < 0 ? d.type : static_cast<cudaDataType>(matmul.bias_type);
  require(type == d.type || type == matmul.scale_type, "the bias must have the type of D or of alpha",
          CUBLAS_STATUS_NOT_SUPPORTED);
  // With a column stride of 0, every column gets the same bias.
  gemm.bias = {"the bias",
               matmul.bias,
               {nullptr, type, d.rows, d.columns, 1, 0},
               gemm.d.batch,
               matmul.bias_batch_stride};
}

// Checks the descriptors, and returns their product, still without its scalars and matrices.
Gemm describe(cublasLtMatmulDesc_t matmul, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d) {
  require(Handles<cublasLtMatmulDescOpaque_t>::is_live(matmul),
          "the matmul's descriptor was never created, or it has been destroyed");
  Gemm gemm{{},
            {},
            operand_of("A", a, matmul->transa),
            operand_of("B", b, matmul->transb),
            operand_of("C", c != nullptr ? c : d),
            operand_of("D", d)};
  const Matrix &left = gemm.a.shape, &right = gemm.b.shape, &added = gemm.c.shape, &out = gemm.d.shape;
  require(
      left.columns == right.rows && left.rows == out.rows && right.columns == out.columns &&
          added.rows == out.rows && added.columns == out.columns,
      fmt::format("the shapes do not fit: op(A) is {} x {}, op(B) is {} x {}, C is {} x {} and D is {} x {}",
                  left.rows, left.columns, right.rows, right.columns, added.rows, added.columns, out.rows,
                  out.columns));
  for (const Operand& input : {gemm.a, gemm.b, gemm.c})
    require(input.batch.count == gemm.d.batch.count, "the layouts have different batch counts");
  require_supported(matmul->compute, gemm.a, gemm.b, gemm.d);
  require(added.type == out.type, "C and D must have one type", CUBLAS_STATUS_NOT_SUPPORTED);
  require(matmul->scale_type == scale_type(matmul->compute), "the scale type must be that of the computation",
          CUBLAS_STATUS_NOT_SUPPORTED);
  require(
      matmul->pointer_mode == CUBLAS_POINTER_MODE_HOST || matmul->pointer_mode == CUBLAS_POINTER_MODE_DEVICE,
      "the simulator has no vectors of alphas", CUBLAS_STATUS_NOT_SUPPORTED);
  add_epilogue(gemm, *matmul);
  return gemm;
}

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return create_handle(__func__, reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy_handle(__func__, plain(handle)); }

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  return answer(__func__, plain(handle), [&](Call&) {
    require(results != nullptr && found != nullptr, "the place for the results is a null pointer");
    require_at_least("the number of algorithms", wanted, 1);
    *found = 0;
    describe(matmul, a, b, c, d);
    results[0] = {};
    results[0].wavesCount = 1;
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void* alpha,
                              const void* A, cublasLtMatrixLayout_t a, const void* B,
                              cublasLtMatrixLayout_t b, const void* beta, const void* C,
                              cublasLtMatrixLayout_t c, void* D, cublasLtMatrixLayout_t d,
                              const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return answer(__func__, plain(handle), [&](Call&) {
    Gemm gemm = describe(matmul, a, b, c, d);
    // The stream and the pointer mode come with the call, not from the handle.
    const cublasContext settings{stream, matmul->pointer_mode};
    Call call("cublasLtMatmul", settings);
    gemm.alpha = call.scalar("alpha", alpha, matmul->scale_type);
    gemm.beta = call.scalar("beta", beta, matmul->scale_type);
    gemm.a.pointer = A;
    gemm.b.pointer = B;
    gemm.c.pointer = C;
    gemm.d.pointer = D;
    enqueue_gemm(call, gemm, matmul->scale_type);
  });
}
