#include "problem.hpp"

#include <ladder/baselines/cublas.hpp>

using namespace ladder;

Description Matvec::describe() {
  std::vector<Case> awkward = awkward_shapes();
  std::erase_if(awkward,
                [](const Case& c) { return c.size.rows() > 100; });  // a block for each row is slow to check
  awkward.insert(awkward.end(), {{{259, 2}}, {{5, 4100}}, {{3, 64}, {{"--values", "identity"}}}});
  const auto footprint_of = [](const Case& c) {
    const auto rows = static_cast<double>(c.size.rows()), columns = static_cast<double>(c.size.columns());
    return Footprint{sizeof(float) * (rows * columns + rows + columns), sizeof(double) * rows};
  };
  return {.name = "matvec",
          .title = "Matrix times vector",
          .standard = {{{16384, 16384}}},
          .most_on_cpu = two_to_the(24),
          .awkward = awkward,
          .options = {MatrixValues::option()},
          .footprint_of = footprint_of,
          .explained = {64, 2048}};
}

Matvec::Matvec(const Case& chosen)
    : rows(chosen.size.rows()), columns(chosen.size.columns()), expected_(rows) {
  const MatrixValues a_at(chosen, 0, columns), x_at(chosen, 1, 1);
  a = buffers.input<float>("a", rows * columns, a_at);
  x = buffers.input<float>("x", columns, x_at);
  y = buffers.output<float>("y", rows);
  tolerance_ = a_at.tolerance(columns);

  in_parallel(rows * columns, [&](size_t begin, size_t end) {
    for (size_t row = (begin + columns - 1) / columns; row * columns < end; ++row) {  // those that start here
      double sum = 0;
      for (size_t i = 0; i < columns; ++i) sum += double{a_at(row * columns + i)} * x_at(i);
      expected_[row] = sum;
    }
  });
}

Work Matvec::work() const {
  const size_t elements = rows * columns;
  return {.bytes = sizeof(float) * (elements + rows + columns), .flops = 2 * elements, .items = elements};
}

Facts Matvec::input() const { return shape_facts(rows, columns); }

Facts Matvec::answer() const { return {{"sum", sum_of<double>(y, rows)}}; }

std::string Matvec::remarks() const { return small_matrix_text("y", y, 1, rows); }

Mistake Matvec::find_mistake(Kind) const {
  const auto expected_at = [&](size_t row) { return expected_[row]; };
  return compare("y", y, rows, expected_at, tolerance_);
}

std::vector<Baseline> Matvec::baselines() { return {cublas_matvec(a, x, y, rows, columns)}; }
