#include <cusparse.h>

#include <climits>
#include <ladder/baselines/row_means.hpp>

namespace ladder {
namespace {

void require(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw Skip(std::string("cuSPARSE says: ") + cusparseGetErrorString(status));
}

// The constructor does all the setup, as a program that multiplied by the same matrix often would.
class RowSums {
 public:
  RowSums(const DeviceCsr& csr, float* sums) : ones_(allocate_device(sizeof(float) * csr.vertices)) {
    fill_device(static_cast<float*>(ones_.get()), csr.vertices, [](size_t) { return 1.0f; });
    require(cusparseCreate(&handle_));
    require(cusparseCreateConstCsr(&matrix_, csr.vertices, csr.vertices, csr.entries, csr.offsets,
                                   csr.neighbours, csr.weights, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    require(cusparseCreateDnVec(&x_, csr.vertices, ones_.get(), CUDA_R_32F));
    require(cusparseCreateDnVec(&y_, csr.vertices, sums, CUDA_R_32F));
    size_t scratch_bytes = 0;
    call(cusparseSpMV_bufferSize, &scratch_bytes);
    scratch_ = allocate_device(scratch_bytes);
#if CUSPARSE_VERSION >= 12300
    call(cusparseSpMV_preprocess, scratch_.get());
#endif
  }
  ~RowSums() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(matrix_);
    cusparseDestroy(handle_);
  }
  RowSums(const RowSums&) = delete;
  RowSums& operator=(const RowSums&) = delete;

  void run() const { call(cusparseSpMV, scratch_.get()); }

 private:
  // The three steps differ only in their last parameter.
  template <class Step, class Last>
  void call(Step step, Last last) const {
    const float one = 1, zero = 0;
    require(step(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, x_, &zero, y_, CUDA_R_32F,
                 CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  DeviceMemory ones_, scratch_;
  cusparseHandle_t handle_ = nullptr;
  cusparseConstSpMatDescr_t matrix_ = nullptr;
  cusparseDnVecDescr_t x_ = nullptr, y_ = nullptr;
};

}  // namespace

Baseline cusparse_row_means(const DeviceCsr& csr, float* means) {
  if (csr.entries == 0 || csr.entries > INT_MAX) {
    return Baseline::missing("cusparse", Kind::library, "it takes from 1 to 2^31 - 1 entries");
  }
  return {"cusparse", Kind::library, [=, sums = std::shared_ptr<RowSums>()]() mutable {
            if (!sums)
              sums = std::make_shared<RowSums>(csr, means);  // on the first run, which is never timed
            sums->run();
            divide_by_degrees(csr, means);
          }};
}

}  // namespace ladder
