// A rectangle of a simulation's cells, in doubles on the host, for its reference to work on.
#pragma once

#include <ladder/arrays.hpp>
#include <vector>

namespace ladder {

// A run of cells along one axis, which may go on past the grid's edge and so come round.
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

// A patch has its opposite edges joined too. Where it is less than the grid that is wrong, but the error
// moves in by only a cell at each step, so it stays within the margin.
struct Patch {
  using Planes = std::vector<std::vector<double>>;

  Span x, y;
  Planes planes;
  double largest = 0;  // magnitude, by which errors are measured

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

// The whole grid; or, if that is too much for the host, 1,024 cells each way round its corner and its middle.
std::vector<Patch> patches_to_check(int width, int height, int steps, size_t planes);

}  // namespace ladder
