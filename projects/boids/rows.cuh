// A search by rows of cells. It tests fewer boids than the coherent one, and spends fewer instructions on
// each.
#pragma once

#include "grid.cuh"
#include "rules.cuh"

// Cells that are adjacent along x are adjacent in memory, so a row of cells is one range of slots, however
// thin the cells are. This calls visit(start, end, shift) for each range in sight of the box from `low` to
// `high`. Adding `shift` to a position there moves it round the cube, to the box's side of a face.
// It needs counting_sort's ranges, in which even an empty cell has a correct start.
template <class Visit>
__device__ void for_each_row_near(Vector3 low, Vector3 high, const Sorted& sorted, Visit visit) {
  const Grid grid = sorted.grid;
  const int3 first = grid.first_in_sight(low), last = grid.last_in_sight(high);
  // Near a face of the cube, a row wraps round and is in two pieces. `lap` (-1, 0 or 1) picks the piece.
  for (int lap = Grid::lap_of(first.x, grid.columns); lap <= Grid::lap_of(last.x, grid.columns); ++lap) {
    const int left = max(first.x - lap * grid.columns, 0),
              right = min(last.x - lap * grid.columns, grid.columns - 1);
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        const unsigned row = grid.cell_at(0, y, z);
        visit(sorted.starts[row + left], sorted.ends[row + right],
              Vector3{side * lap, side * Grid::lap_of(y, grid.rows), side * Grid::lap_of(z, grid.rows)});
      }
    }
  }
}

__global__ void step_by_rows(const Boid* __restrict__ in_order, Boid* __restrict__ next, unsigned count,
                             Sorted sorted) {
  const unsigned own_slot = thread_index();
  if (own_slot >= count) return;
  const Boid boid = in_order[own_slot];
  Neighbours seen;
  for_each_row_near(boid.position, boid.position, sorted, [&](unsigned start, unsigned end, Vector3 shift) {
    // This boid moves round the cube once for the row, so no offset within the row has to be wrapped.
    const Vector3 from = boid.position - shift;
#pragma unroll 2
    for (unsigned slot = start; slot < end; ++slot)
      seen.consider(in_order[slot].position - from, in_order[slot]);
  });
  next[sorted.order[own_slot]] = after_step(boid, seen);
}
