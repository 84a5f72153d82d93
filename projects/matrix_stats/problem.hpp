// From a matrix A of ints: its mean and maximum, B with its minimum, and C. elements.cuh has the formulas.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/matrix_file.hpp>

struct Shape {
  size_t rows, columns;
};

// The mean is the exact sum over the count.
struct Totals {
  long long sum;
  int max;
};

template <class T>
struct MatrixB {
  T *elements, *min;
};

class MatrixStats : public ladder::Problem {
 public:
  Shape shape;
  const int* a;
  Totals* totals;                                // like b's minimum, it holds rubbish until a rung resets it
  std::variant<MatrixB<int>, MatrixB<float>> b;  // of floats with --normalized
  int* c;

  static ladder::Description describe();
  explicit MatrixStats(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void write_own_output(const std::string& option, const std::string& path) const override;

 private:
  size_t count() const { return shape.rows * shape.columns; }
  long long expected_c(size_t index) const;
  long long expected_b(size_t index) const;
  double expected_normalized_b(int element) const;
  void refuse_overflow(const std::string& path, bool is_normalized) const;
  ladder::Mistake find_mistake_in(MatrixB<int> b) const;
  ladder::Mistake find_mistake_in(MatrixB<float> b) const;

  ladder::MatrixFile source_;
  Totals expected_{};
  int least_ = 0;
};

bool atomic_min_wins_contest();  // in contest.cuh
