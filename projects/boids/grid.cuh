// Divides the cube into cells, numbered along x first, then y, then z.
#pragma once

#include "world.hpp"

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

struct Grid {
  int columns, rows;  // how many cells there are along x, and along each of y and z

  __host__ __device__ unsigned cells() const { return columns * rows * rows; }

  // The first and last corners of the box of cells that can hold a neighbour. Near a face of the cube, the
  // box reaches past the grid.
  __device__ int3 first_in_sight(Vector3 at) const { return place_of(at - Vector3{sight, sight, sight}); }
  __device__ int3 last_in_sight(Vector3 at) const { return place_of(at + Vector3{sight, sight, sight}); }

  // Coordinates past the grid wrap round to its other side.
  __device__ unsigned cell_at(int x, int y, int z) const {
    return (inside(z, rows) * rows + inside(y, rows)) * columns + inside(x, columns);
  }

  // A boid on a face, or just beyond it by a rounding error, belongs to the cell just inside.
  __device__ unsigned cell_of(Vector3 at) const {
    const int3 place = place_of(at);
    return cell_at(clamped(place.x, columns), clamped(place.y, rows), clamped(place.z, rows));
  }

  // Returns -1 for a coordinate before the grid, 0 for one in it, and 1 for one past it.
  __device__ static int lap_of(int place, int extent) { return place < 0 ? -1 : place >= extent; }

 private:
  __device__ static int inside(int place, int extent) { return place - lap_of(place, extent) * extent; }
  __device__ static int clamped(int place, int extent) { return max(0, min(place, extent - 1)); }

  __device__ static int place_of(float x, int extent) {
    return floorf((x + half_side) * (extent * (1 / side)));
  }
  __device__ int3 place_of(Vector3 at) const {
    return {place_of(at.x, columns), place_of(at.y, rows), place_of(at.z, rows)};
  }
};

constexpr Grid wide_cells{20, 20};    // twice as wide as `sight`: a boid searches 2 x 2 x 2 cells
constexpr Grid narrow_cells{40, 40};  // as wide as `sight`: 3 x 3 x 3 cells
constexpr Grid thin_cells{160, 40};   // a quarter as wide along x: 9 x 3 x 3 cells

// The flock in the order of its cells. Cell c has the slots from starts[c] to just before ends[c].
struct Sorted {
  Grid grid;
  const unsigned *starts, *ends;
  const unsigned* order;  // the index of the boid in each slot
};
