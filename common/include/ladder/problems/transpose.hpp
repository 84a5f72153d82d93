// Days 22 and 23: out[column][row] = in[row][column].
#pragma once

#include <ladder/baselines/cublas.hpp>
#include <ladder/problems/matrices.hpp>

namespace ladder {

struct Transpose : Problem {
  size_t rows, columns;  // of the input
  const float* in;
  float* out;

  static Description describe() {
    std::vector<Case> awkward = awkward_shapes();
    awkward.push_back({{132, 68}});  // This shape has whole vectors, in tiles that overhang.
    return {.name = "transpose",
            .title = "Transpose of floats",
            .standard = {{{16384, 16384}}},
            .most_on_cpu = two_to_the(22),
            .awkward = awkward,
            .options = {MatrixValues::option()}};
  }

  explicit Transpose(const Case& chosen) : rows(chosen.size.rows()), columns(chosen.size.columns()) {
    const MatrixValues in_at(chosen, 0, columns);
    in = in_at.upload(buffers, "in", rows * columns);
    out = output<float>("out", rows * columns);
    expect(out, {}, [&](std::span<double> want) {
      for (size_t column = 0; column < columns; ++column) {
        for (size_t row = 0; row < rows; ++row) want[column * rows + row] = in_at(row * columns + column);
      }
    });
  }

  // The answer sums only the first row, since a sum of all elements would not show that they moved.
  Facts answer() const override { return {{"first_row_sum", sum_of<double>(out, rows)}}; }
  std::string remarks() const override { return small_matrix_text("out", out, columns, rows); }
  std::vector<Baseline> baselines() override { return {cublas_transpose(in, out, rows, columns)}; }
};

}  // namespace ladder
