#include <ladder/problems/tensors.hpp>

namespace ladder {

std::vector<float> Values::all_in_bf16(size_t count) const {
  std::vector<float> all(count);
  in_parallel(count, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) all[i] = in_bf16(i);
  });
  return all;
}

const __nv_bfloat16* Values::upload(Buffers& buffers, const char* name, size_t count) const {
  return buffers.input<__nv_bfloat16>(name, count, [&](size_t i) { return __float2bfloat16((*this)[i]); });
}

RowReference::RowReference(size_t rows, size_t columns, size_t flops_in_row, double bound, const Solve& solve)
    : rows_(rows), columns_(columns), stride_(rows * flops_in_row > two_to_the(33) ? 13 : 1), bound_(bound) {
  if (is_predicted()) return;
  const size_t solved = (rows + stride_ - 1) / stride_;
  expected_.resize(solved * columns);
  const auto solve_range = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) solve(i * stride_, {&expected_[i * columns], columns});
  };
  in_parallel(solved, solve_range, flops_in_row);
}

Mistake RowReference::find_mistake(const char* name, const __nv_bfloat16* output) const {
  const auto at = [&](size_t index) {
    const size_t row = index / columns_;
    return row % stride_ == 0 ? expected_[row / stride_ * columns_ + index % columns_] : Expected{0, bound_};
  };
  return compare_within(
      name, output, rows_ * columns_, [&](size_t i) { return at(i).value; },
      [&](size_t i) { return at(i).in_bf16(); });
}

}  // namespace ladder
