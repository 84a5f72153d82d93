// A rectangle of a simulation's cells, in doubles on the host, for its reference to work on.
#pragma once

#include <ladder/arrays.hpp>
#include <vector>

namespace ladder {

// A run of cells along one axis. It may pass the grid's edge and wrap round.
struct Span {
  int first, length, margin, period;  // the margin is at each end, within the length

  int in_grid(int place) const { return (first + place) % period; }
};

// A cell's indices: its own and its neighbours' in a patch, and its own in the whole grid.
struct Site {
  size_t rows[3];
  int columns[3];
  size_t in_grid;

  size_t at(int dx = 0, int dy = 0) const { return rows[1 + dy] + columns[1 + dx]; }
};

// A patch wraps round at its edges, as the grid does. That is wrong for a patch smaller than the grid, but
// the error moves inwards by only one cell a step, so it stays within the margin.
struct Patch {
  using Planes = std::vector<std::vector<double>>;

  Span x, y;
  Planes planes;
  double largest = 0;  // The largest magnitude. Errors are measured relative to it.

  // Calls visit(site) for every cell, on several cores.
  template <class Visit>
  void for_each_site(const Visit& visit) const {
    const auto visit_rows = [&](size_t begin, size_t end) {
      const size_t width = x.length, height = y.length;
      for (size_t row = begin; row < end; ++row) {
        const size_t above = (row + height - 1) % height, below = (row + 1) % height;
        const size_t row_in_grid = static_cast<size_t>(y.in_grid(row)) * x.period;
        for (int column = 0; column < x.length; ++column) {
          const int in_row = x.first + column;
          visit(Site{{above * width, row * width, below * width},
                     {(column == 0 ? x.length : column) - 1, column, column + 1 == x.length ? 0 : column + 1},
                     row_in_grid + (in_row < x.period ? in_row : in_row - x.period)});
        }
      }
    };
    in_parallel(y.length, visit_rows, x.length);
  }
};

// Returns the whole grid as one patch. If that is too much for the host, returns two patches of 1,024 x 1,024
// cells, round the grid's corner and its middle.
std::vector<Patch> patches_to_check(int width, int height, int steps, size_t planes);

}  // namespace ladder
