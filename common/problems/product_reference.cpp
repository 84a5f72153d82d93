#include <ladder/baselines/cublas.hpp>
#include <ladder/problems/product_reference.hpp>

namespace ladder {

ProductReference::ProductReference(const Case& chosen, MatrixValues::Precision precision)
    : m(chosen.size.extents[0]),
      n(chosen.size.extents[1]),
      k(chosen.size.extents[2]),
      a(chosen, 0, k, precision),
      b(chosen, 1, n, precision) {
  constexpr size_t most_products_on_host = two_to_the(33);  // about a second's worth
  if (is_predicted()) return;
  if (on_gpu && m * n * k > most_products_on_host && multiply_with_library()) {
    take_sample();
  } else {
    multiply_on_host();
  }
}

bool ProductReference::multiply_with_library() {
  Buffers borrowed;
  float* c = borrowed.output<float>("c", m * n);
  try {
    cublas_matmul(borrowed.input<float>("a", m * k, a), borrowed.input<float>("b", k * n, b), c, m, n, k)
        .run();
  } catch (const Skip&) {
    return false;
  }
  expected_ = download(c, m * n);
  return true;
}

// Sums in doubles, and works on part of one row of c at a time, so that b is read in order.
void ProductReference::multiply_on_host() {
  constexpr size_t longest_run = 1024;
  std::vector<float> of_b(k * n);
  in_parallel(of_b.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) of_b[i] = b(i);
  });
  expected_.resize(m * n);
  in_parallel(expected_.size(), [&](size_t first, size_t end) {
    for (std::vector<double> sums; first < end; first += sums.size()) {
      const size_t row = first / n, column = first % n;
      sums.assign(std::min({n - column, end - first, longest_run}), 0);
      for (size_t i = 0; i < k; ++i) {
        const double factor = a(row * k + i);
        for (size_t j = 0; j < sums.size(); ++j) sums[j] += factor * of_b[i * n + column + j];
      }
      std::copy(sums.begin(), sums.end(), &expected_[first]);
    }
  });
}

void ProductReference::take_sample() {
  sample_.resize(std::clamp<size_t>(two_to_the(24) / k, 1, 256));
  for (size_t drawn = 0; auto& [index, exact] : sample_) {
    index = Random(0).bits(drawn++) % (m * n);
    for (size_t i = 0; i < k; ++i) exact += double{a(index / n * k + i)} * b(i * n + index % n);
  }
}

Work ProductReference::work(size_t element_bytes) const {
  return {.bytes = element_bytes * (m * k + k * n + m * n), .flops = 2 * m * n * k, .items = m * n * k};
}

Facts ProductReference::extents() const {
  return {
      {"m", static_cast<long long>(m)}, {"n", static_cast<long long>(n)}, {"k", static_cast<long long>(k)}};
}

}  // namespace ladder
