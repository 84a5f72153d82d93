#include <cusparse.h>

#include <climits>
#include <ladder/baselines/row_means.hpp>
#include <ladder/baselines/spmv.hpp>

namespace ladder {
namespace {

void require(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw Skip(std::string("cuSPARSE says: ") + cusparseGetErrorString(status));
}

// The constructor does all the setup, as a program that multiplied by the same matrix often would.
class Product {
 public:
  Product(cusparseSpMVAlg_t algorithm, const DeviceCsr& csr, const float* x, float* y)
      : algorithm_(algorithm) {
    if (csr.entries == 0 || csr.entries > INT_MAX) throw Skip("it takes from 1 to 2^31 - 1 entries");
    if (algorithm == CUSPARSE_SPMV_SELL_ALG1) {
      describe_sliced_ell(csr);
    } else if (algorithm == CUSPARSE_SPMV_COO_ALG1 || algorithm == CUSPARSE_SPMV_COO_ALG2) {
      describe_coo(csr);
    } else {
      require(cusparseCreateConstCsr(&matrix_, csr.vertices, csr.vertices, csr.entries, csr.offsets,
                                     csr.neighbours, csr.weights, index_type, index_type, base, CUDA_R_32F));
    }
    require(cusparseCreate(&handle_));
    require(cusparseCreateConstDnVec(&x_, csr.vertices, x, CUDA_R_32F));
    require(cusparseCreateDnVec(&y_, csr.vertices, y, CUDA_R_32F));
    size_t scratch_bytes = 0;
    call(cusparseSpMV_bufferSize, &scratch_bytes);
    scratch_ = allocate_device(scratch_bytes);
#if CUSPARSE_VERSION >= 12300
    call(cusparseSpMV_preprocess, scratch_.get());
#endif
  }
  ~Product() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(matrix_);
    cusparseDestroy(handle_);
  }
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;

  void run() const { call(cusparseSpMV, scratch_.get()); }

 private:
  static constexpr cusparseIndexType_t index_type = CUSPARSE_INDEX_32I;
  static constexpr cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;

  void describe_coo(const DeviceCsr& csr) {
    const std::vector<unsigned> offsets = download(csr.offsets, csr.vertices + 1);
    std::vector<unsigned> rows;
    for (unsigned row = 0; row < csr.vertices; ++row) rows.resize(offsets[row + 1], row);
    require(cusparseCreateConstCoo(&matrix_, csr.vertices, csr.vertices, csr.entries, upload(rows),
                                   csr.neighbours, csr.weights, index_type, base, CUDA_R_32F));
  }

  // Each slice of rows is padded to its own longest row, and stored by columns. Padding has the column -1.
  void describe_sliced_ell(const DeviceCsr& csr) {
    constexpr unsigned slice = 128;  // On an H200 this is 2% faster than 32.
    constexpr size_t most_padding = 4;
    const std::vector<unsigned> offsets = download(csr.offsets, csr.vertices + 1),
                                neighbours = download(csr.neighbours, csr.entries);
    const std::vector<float> weights = download(csr.weights, csr.entries);
    std::vector<int> starts{0};
    for (unsigned first = 0; first < csr.vertices; first += slice) {
      size_t width = 0;
      for (unsigned row = first; row < std::min(first + slice, csr.vertices); ++row)
        width = std::max<size_t>(width, offsets[row + 1] - offsets[row]);
      const size_t end = starts.back() + width * slice;
      if (end > std::min<size_t>(most_padding * csr.entries, INT_MAX))
        throw Skip("padding would make the matrix over 4 times as large");
      starts.push_back(static_cast<int>(end));
    }
    std::vector<unsigned> columns(starts.back(), UINT_MAX);
    std::vector<float> values(starts.back());
    for (unsigned row = 0; row < csr.vertices; ++row) {
      size_t place = starts[row / slice] + row % slice;
      for (unsigned entry = offsets[row]; entry < offsets[row + 1]; ++entry, place += slice)
        columns[place] = neighbours[entry], values[place] = weights[entry];
    }
    require(cusparseCreateConstSlicedEll(&matrix_, csr.vertices, csr.vertices, csr.entries, starts.back(),
                                         slice, upload(starts), upload(columns), upload(values), index_type,
                                         index_type, base, CUDA_R_32F));
  }

  template <class T>
  const T* upload(const std::vector<T>& values) try {
    return arrays_.input("", values);
  } catch (const UsageError&) {
    throw Skip("its copy of the matrix does not fit in the GPU's memory");
  }

  // The three steps differ only in their last parameter.
  template <class Step, class Last>
  void call(Step step, Last last) const {
    const float one = 1, zero = 0;
    require(step(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, x_, &zero, y_, CUDA_R_32F,
                 algorithm_, last));
  }

  cusparseSpMVAlg_t algorithm_;
  Buffers arrays_;
  DeviceMemory scratch_;
  cusparseHandle_t handle_ = nullptr;
  cusparseConstSpMatDescr_t matrix_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
};

std::function<void()> set_up_on_first_run(cusparseSpMVAlg_t algorithm, const DeviceCsr& csr, const float* x,
                                          float* y) {
  // Copies of a baseline share the one set-up.
  return [=, product = std::make_shared<std::optional<Product>>()] {
    if (!*product) product->emplace(algorithm, csr, x, y);
    (*product)->run();
  };
}

}  // namespace

Baseline cusparse_spmv(SpmvAlgorithm algorithm, const DeviceCsr& matrix, const float* x, float* y) {
  // These are in the order of the enumerators.
  constexpr cusparseSpMVAlg_t algorithms[] = {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2,
                                              CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_COO_ALG2,
                                              CUSPARSE_SPMV_SELL_ALG1};
  return {algorithm_name(algorithm), Kind::library,
          set_up_on_first_run(algorithms[static_cast<int>(algorithm)], matrix, x, y)};
}

Baseline cusparse_row_means(const DeviceCsr& csr, float* means) {
  const DeviceMemory memory = allocate_device(sizeof(float) * csr.vertices);
  auto* ones = static_cast<float*>(memory.get());
  fill_device(ones, csr.vertices, [](size_t) { return 1.0f; });
  const auto sum_rows = set_up_on_first_run(CUSPARSE_SPMV_ALG_DEFAULT, csr, ones, means);
  return {"cusparse", Kind::library, [memory, sum_rows, csr, means] {
            sum_rows();
            divide_by_degrees(csr, means);
          }};
}

}  // namespace ladder
