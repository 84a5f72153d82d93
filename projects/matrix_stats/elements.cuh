// The formulas for one element of B and of C, which all the rungs share.
#pragma once

#include <limits>

#include "problem.hpp"

// Three times an element may not fit in an int, even where the result does.
__device__ inline int element_of_c(int left, int element, int right) {
  return static_cast<int>(3LL * element + left + right);
}

// A row's ends are each other's neighbours.
__device__ inline size_t left_of(size_t column, Shape shape) {
  return (column == 0 ? shape.columns : column) - 1;
}
__device__ inline size_t right_of(size_t column, Shape shape) {
  return column + 1 == shape.columns ? 0 : column + 1;
}

// The formula for an element of B. It needs A's complete totals. T is int, or float for --normalized.
template <class T>
struct RuleForB {
  static constexpr bool is_normalized = std::is_same_v<T, float>;
  static constexpr T largest = std::numeric_limits<T>::max();

  __device__ RuleForB(Totals totals, Shape shape)
      : mean(static_cast<double>(totals.sum) / (shape.rows * shape.columns)), max(totals.max) {}

  __device__ T operator()(int element, size_t row, size_t column) const {
    if constexpr (is_normalized)
      return (mean - element) / max;
    else
      return row == column ? max : max - element;
  }

  float mean;
  int max;
};
