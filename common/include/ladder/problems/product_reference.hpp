// The two operands of a case of MxNxK, and what their product should be.
#pragma once

#include <ladder/problems/matrices.hpp>

namespace ladder {

// For a large product, the constructor borrows GPU memory for three matrices of floats. So construct the
// reference before the problem's buffers.
class ProductReference {
 public:
  size_t m, n, k;
  MatrixValues a, b;

  explicit ProductReference(const Case& chosen, MatrixValues::Precision precision = {});

  Work work(size_t element_bytes) const;
  Facts extents() const;

  template <class Element>
  Mistake find_mistake(const Element* c, Tolerance tolerance) const {
    if (Mistake mistake = compare(
            "c", c, m * n, [&](size_t i) { return expected_[i]; }, tolerance))
      return mistake;
    for (const auto& [index, exact] : sample_) {
      const double got = download(c + index, 1)[0];
      if (!tolerance.allows(exact, got)) return describe_difference("c", index, exact, got);
    }
    return std::nullopt;
  }

 private:
  bool multiply_with_library();
  void multiply_on_host();
  void take_sample();

  std::vector<float> expected_;
  // A sample of elements computed on the host, so that cuBLAS is not checked only against itself.
  std::vector<std::pair<size_t, double>> sample_;
};

}  // namespace ladder
