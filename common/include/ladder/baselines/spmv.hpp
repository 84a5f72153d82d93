// cuSPARSE's products of a sparse matrix and a vector, as rungs to compare with.
#pragma once

#include <ladder/problem.hpp>

namespace ladder {

// A graph in compressed sparse rows, which is also a square matrix.
struct DeviceCsr {
  const unsigned *offsets, *neighbours;
  const float* weights;
  unsigned vertices, entries;
};

// These are all of cusparseSpMV's algorithms for CSR, for COO and for sliced ELL.
enum class SpmvAlgorithm { csr_1, csr_2, coo_1, coo_2, sliced_ell };

inline const char* algorithm_name(SpmvAlgorithm algorithm) {
  constexpr const char* names[] = {"cusparse_csr1", "cusparse_csr2", "cusparse_coo1", "cusparse_coo2",
                                   "cusparse_sell"};
  return names[static_cast<int>(algorithm)];
}

#ifdef LADDER_WITH_CUSPARSE
// y = matrix * x. The first run, which is never timed, converts and analyses the matrix.
Baseline cusparse_spmv(SpmvAlgorithm algorithm, const DeviceCsr& matrix, const float* x, float* y);
#else
inline Baseline cusparse_spmv(SpmvAlgorithm algorithm, const DeviceCsr&, const float*, float*) {
  return without_library(algorithm_name(algorithm))();
}
#endif

}  // namespace ladder
