// The tuned search. It tests fewer boids than the coherent one, and spends fewer instructions on each.
#pragma once

#include "grid.cuh"
#include "rules.cuh"

// Cells that are adjacent along x are adjacent in memory, so a row of cells is one range of slots, however
// thin the cells are. This kernel needs counting_sort's ranges, in which even an empty cell has a correct
// start.
__global__ void step_by_rows(const Boid* __restrict__ in_order, Boid* __restrict__ next, unsigned count,
                             Sorted sorted) {
  const unsigned own_slot = thread_index();
  if (own_slot >= count) return;
  const Boid boid = in_order[own_slot];
  const Grid grid = sorted.grid;
  const int3 first = grid.first_in_sight(boid.position), last = grid.last_in_sight(boid.position);

  Neighbours seen;
  // Near a face of the cube, a row wraps round and is in two pieces. `lap` (-1, 0 or 1) picks the piece.
  for (int lap = Grid::lap_of(first.x, grid.columns); lap <= Grid::lap_of(last.x, grid.columns); ++lap) {
    const int left = max(first.x - lap * grid.columns, 0),
              right = min(last.x - lap * grid.columns, grid.columns - 1);
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        // Move this boid round the cube once for the row, instead of wrapping an offset for each boid in it.
        const Vector3 from = boid.position - Vector3{side * lap, side * Grid::lap_of(y, grid.rows),
                                                     side * Grid::lap_of(z, grid.rows)};
        const unsigned row = grid.cell_at(0, y, z), end = sorted.ends[row + right];
#pragma unroll 2
        for (unsigned slot = sorted.starts[row + left]; slot < end; ++slot) {
          seen.consider(in_order[slot].position - from, in_order[slot]);
        }
      }
    }
  }
  next[sorted.order[own_slot]] = after_step(boid, seen);
}
