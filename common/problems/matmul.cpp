#include <ladder/baselines/cublas.hpp>
#include <ladder/problems/matmul.hpp>

namespace ladder {
namespace {

constexpr size_t most_products_on_host = two_to_the(33);  // about a second's worth

std::string name_of(const Case& c) {
  const std::vector<size_t>& extents = c.size.extents;
  return extents[0] == extents[1] && extents[1] == extents[2] ? std::to_string(extents[0]) : c.size.text();
}

Footprint footprint_of(const Case& c) {
  const auto m = static_cast<double>(c.size.extents[0]), n = static_cast<double>(c.size.extents[1]),
             k = static_cast<double>(c.size.extents[2]);
  return {sizeof(float) * (m * k + k * n + m * n), sizeof(float) * (k * n + m * n)};
}

}  // namespace

Description Matmul::describe() {
  std::vector<Case> awkward{{{2, 4, 3}, {{"--values", "counting"}}},
                            {{64, 64, 64}, {{"--values", "identity"}}}};
  const Size sizes[] = {{1, 1, 1},      {33, 33, 33}, {100, 100, 100}, {35, 79, 19},
                        {129, 257, 17}, {1, 1, 4099}, {4099, 1, 2},    {1, 4099, 2}};
  for (const Size& size : sizes) awkward.push_back({size});
  return {.name = "matmul",
          .title = "Matrix product in fp32",
          .standard = {{{4096, 4096, 4096}}},
          .most_on_cpu = two_to_the(27),
          .awkward = awkward,
          .options = {MatrixValues::option()},
          .score = Score::flops(),
          .naming = {name_of},
          .footprint_of = footprint_of,
          .explained = {128, 128, 64}};
}

Matmul::Matmul(const Case& chosen)
    : a_(chosen, 0, chosen.size.extents[2]), b_(chosen, 1, chosen.size.extents[1]) {
  const size_t m = chosen.size.extents[0], n = chosen.size.extents[1], k = chosen.size.extents[2];
  matrices = {buffers.input<float>("a", m * k, a_),
              buffers.input<float>("b", k * n, b_),
              buffers.output<float>("c", m * n),
              m,
              n,
              k};
  is_expected_by_library_ = m * n * k > most_products_on_host && multiply_with_library();
  if (!is_expected_by_library_) multiply_on_host();
}

bool Matmul::multiply_with_library() {
  try {
    Matmul::baselines().front().run();
  } catch (const Skip&) {
    return false;
  }
  expected_ = download(matrices.c, matrices.m * matrices.n);
  return true;
}

// In doubles, and a run of one row at a time, so that b is read in order.
void Matmul::multiply_on_host() {
  constexpr size_t longest_run = 1024;
  const size_t n = matrices.n, k = matrices.k;
  const std::vector<float> b = download(matrices.b, k * n);
  expected_.resize(matrices.m * n);
  in_parallel(expected_.size(), [&](size_t first, size_t end) {
    for (std::vector<double> sums; first < end; first += sums.size()) {
      const size_t row = first / n, column = first % n;
      sums.assign(std::min({n - column, end - first, longest_run}), 0);
      for (size_t i = 0; i < k; ++i) {
        const double factor = a_(row * k + i);
        for (size_t j = 0; j < sums.size(); ++j) sums[j] += factor * b[i * n + column + j];
      }
      std::copy(sums.begin(), sums.end(), &expected_[first]);
    }
  });
}

Work Matmul::work() const {
  const size_t m = matrices.m, n = matrices.n, k = matrices.k;
  return {.bytes = sizeof(float) * (m * k + k * n + m * n), .flops = 2 * m * n * k, .items = m * n * k};
}

Facts Matmul::input() const {
  return {{"m", static_cast<long long>(matrices.m)},
          {"n", static_cast<long long>(matrices.n)},
          {"k", static_cast<long long>(matrices.k)}};
}

Facts Matmul::answer() const { return {{"sum", sum_of<double>(matrices.c, expected_.size())}}; }

std::string Matmul::remarks() const { return small_matrix_text("c", matrices.c, matrices.m, matrices.n); }

Mistake Matmul::find_mistake(Kind) const {
  const auto expected_at = [&](size_t i) { return expected_[i]; };
  const Mistake mistake = compare("c", matrices.c, expected_.size(), expected_at, a_.tolerance(matrices.k));
  return mistake || !is_expected_by_library_ ? mistake : find_mistake_in_sample();
}

// Or the library would be its own judge.
Mistake Matmul::find_mistake_in_sample() const {
  const size_t n = matrices.n, k = matrices.k;
  const size_t samples = std::clamp<size_t>(two_to_the(24) / k, 1, 256);
  for (size_t sample = 0; sample < samples; ++sample) {
    const size_t index = Random(0).bits(sample) % expected_.size();
    double exact = 0;
    for (size_t i = 0; i < k; ++i) exact += double{a_(index / n * k + i)} * b_(i * n + index % n);
    const double got = download(matrices.c + index, 1)[0];
    if (!a_.tolerance(k).allows(exact, got)) return describe_difference("c", index, exact, got);
  }
  return std::nullopt;
}

std::vector<Baseline> Matmul::baselines() {
  return {cublas_matmul(matrices.a, matrices.b, matrices.c, matrices.m, matrices.n, matrices.k)};
}

}  // namespace ladder
