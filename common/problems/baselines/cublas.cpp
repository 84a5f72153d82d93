// cuBLAS is column-major, so it sees each of our matrices as its transpose.
#include <cublasLt.h>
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

cudaDataType type_of(NumberFormat format) {
  return format == NumberFormat::fp32 ? CUDA_R_32F : format == NumberFormat::bf16 ? CUDA_R_16BF : CUDA_R_16F;
}

// Makes one of cuBLASLt's descriptors, which lasts as long as the pointer.
template <class Opaque, class Create, class... Arguments>
std::shared_ptr<Opaque> descriptor(cublasStatus_t (*destroy)(Opaque*), Create create,
                                   Arguments... arguments) {
  Opaque* made = nullptr;
  require(create(&made, arguments...));
  return {made, destroy};
}

std::function<void()> plan_with_cublaslt(cudaDataType type, const void* a, const void* b, void* c, size_t m,
                                         size_t n, size_t k) {
  const auto layout = [=](size_t rows, size_t columns) {
    return descriptor(cublasLtMatrixLayoutDestroy, cublasLtMatrixLayoutCreate, type, as_int(columns),
                      as_int(rows), as_int(columns));
  };
  const auto of_a = layout(m, k), of_b = layout(k, n), of_c = layout(m, n);
  const auto product =
      descriptor(cublasLtMatmulDescDestroy, cublasLtMatmulDescCreate, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const auto wishes = descriptor(cublasLtMatmulPreferenceDestroy, cublasLtMatmulPreferenceCreate);
  const auto wish = [&](cublasLtMatmulPreferenceAttributes_t what, auto value) {
    require(cublasLtMatmulPreferenceSetAttribute(wishes.get(), what, &value, sizeof value));
  };
  constexpr size_t workspace_bytes = two_to_the(25);  // what NVIDIA recommends for Hopper
  wish(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace_bytes);
  if (type != CUDA_R_32F)  // Partial sums stay floats.
    wish(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});

  auto* const lt = reinterpret_cast<cublasLtHandle_t>(handle());  // A cuBLAS handle holds one of cuBLASLt.
  cublasLtMatmulHeuristicResult_t best;
  int found = 0;
  require(cublasLtMatmulAlgoGetHeuristic(lt, product.get(), of_b.get(), of_a.get(), of_c.get(), of_c.get(),
                                         wishes.get(), 1, &best, &found));
  if (found == 0) throw Skip("cuBLASLt has no kernel for this shape");
  return [=, workspace = allocate_device(std::max<size_t>(best.workspaceSize, 1))] {
    require(cublasLtMatmul(lt, product.get(), &one, b, of_b.get(), a, of_a.get(), &zero, c, of_c.get(), c,
                           of_c.get(), &best.algo, workspace.get(), best.workspaceSize, nullptr));
  };
}

}  // namespace

// The transpose of a b is the product of the transposes, in the other order.
Baseline cublas_matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  return {"cublas", Kind::library, [=] {
            require(cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, as_int(n), as_int(m), as_int(k), &one, b,
                                as_int(n), a, as_int(k), &zero, c, as_int(n)));
          }};
}

Baseline cublas_matmul_16_bits(NumberFormat format, const void* a, const void* b, void* c, size_t m, size_t n,
                               size_t k) {
  return {"cublas", Kind::library, [=] {
            const cudaDataType type = type_of(format);
            require(cublasGemmEx(handle(), CUBLAS_OP_N, CUBLAS_OP_N, as_int(n), as_int(m), as_int(k), &one, b,
                                 type, as_int(n), a, type, as_int(k), &zero, c, type, as_int(n),
                                 CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
          }};
}

// The first run makes the plan. It is one that is checked, and so is never timed.
Baseline cublaslt_matmul(NumberFormat format, const void* a, const void* b, void* c, size_t m, size_t n,
                         size_t k) {
  return {"cublaslt", Kind::library, [=, planned = std::make_shared<std::function<void()>>()] {
            if (!*planned) *planned = plan_with_cublaslt(type_of(format), a, b, c, m, n, k);
            (*planned)();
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
