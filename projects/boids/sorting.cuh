// Two ways to put the flock in the order of its cells, as every grid rung must at every step.
#pragma once

#include "grid.cuh"
#include "problem.hpp"

__global__ void label_boids(const Boid* boids, unsigned* cells, unsigned* indices, unsigned count,
                            Grid grid) {
  const unsigned index = thread_index();
  if (index >= count) return;
  cells[index] = grid.cell_of(boids[index].position);
  indices[index] = index;
}

// A cell's range starts where the sorted cell numbers change. An empty cell's start and end stay 0.
__global__ void find_ranges(const unsigned* sorted_cells, unsigned* starts, unsigned* ends, unsigned count) {
  const unsigned slot = thread_index();
  if (slot >= count) return;
  const unsigned cell = sorted_cells[slot];
  if (slot == 0 || sorted_cells[slot - 1] != cell) starts[cell] = slot;
  if (slot == count - 1 || sorted_cells[slot + 1] != cell) ends[cell] = slot + 1;
}

// Sorts the indices only.
inline Sorted radix_sort(Flock& flock, Grid grid, unsigned block) {
  const unsigned blocks = ladder::blocks_for(flock.count, block);
  ladder::part("label");
  label_boids<<<blocks, block>>>(flock.boids, flock.cells, flock.indices, flock.count, grid);
  ladder::part("sort");
  flock.primitives.sort_by_key(flock.cells, flock.indices, flock.sorted_cells, flock.order, flock.count,
                               grid.cells() - 1);
  ladder::part("ranges");
  cudaMemsetAsync(flock.starts, 0, grid.cells() * sizeof(unsigned));
  cudaMemsetAsync(flock.ends, 0, grid.cells() * sizeof(unsigned));
  find_ranges<<<blocks, block>>>(flock.sorted_cells, flock.starts, flock.ends, flock.count);
  return {grid, flock.starts, flock.ends, flock.order};
}

__global__ void copy_in_order(const Boid* boids, const unsigned* order, Boid* in_order, unsigned count) {
  const unsigned slot = thread_index();
  if (slot < count) in_order[slot] = boids[order[slot]];
}

// Fills flock.in_order too.
inline Sorted radix_sort_and_reorder(Flock& flock, Grid grid, unsigned block) {
  const Sorted sorted = radix_sort(flock, grid, block);
  ladder::part("reorder");
  copy_in_order<<<ladder::blocks_for(flock.count, block), block>>>(flock.boids, flock.order, flock.in_order,
                                                                   flock.count);
  return sorted;
}

// The atomic counts a cell's boids. The value that it returns is the boid's ticket: a unique number within
// the cell.
__global__ void take_tickets(const Boid* boids, unsigned* cells, unsigned* tickets, unsigned* populations,
                             unsigned count, Grid grid) {
  const unsigned index = thread_index();
  if (index >= count) return;
  const unsigned cell = grid.cell_of(boids[index].position);
  cells[index] = cell;
  tickets[index] = atomicAdd(&populations[cell], 1);
}

__global__ void list_by_ticket(const unsigned* cells, const unsigned* tickets, const unsigned* starts,
                               unsigned* indices, unsigned count) {
  const unsigned index = thread_index();
  if (index < count) indices[starts[cells[index]] + tickets[index]] = index;
}

// Tickets come in any order, so the terms of each sum would too. No two runs would round alike, and a flock
// magnifies such differences. So a boid's final slot comes from how many boids in its cell have a lower
// index.
__global__ void settle_in_order(const Boid* boids, const unsigned* indices, const unsigned* starts,
                                unsigned* order, Boid* in_order, unsigned count, Grid grid) {
  if (thread_index() >= count) return;
  const unsigned index = indices[thread_index()];
  const Boid boid = boids[index];
  const unsigned cell = grid.cell_of(boid.position), start = starts[cell], end = starts[cell + 1];
  unsigned slot = start;
  for (unsigned other = start; other < end; ++other) slot += indices[other] < index;
  order[slot] = index;
  in_order[slot] = boid;
}

// An exclusive scan of the cells' populations gives each cell's start, so no kernel has to find the ranges.
inline Sorted counting_sort(Flock& flock, Grid grid, unsigned block) {
  const unsigned blocks = ladder::blocks_for(flock.count, block);
  ladder::part("label");
  cudaMemsetAsync(flock.populations, 0, (grid.cells() + 1) * sizeof(unsigned));
  take_tickets<<<blocks, block>>>(flock.boids, flock.cells, flock.tickets, flock.populations, flock.count,
                                  grid);
  ladder::part("sort");
  flock.primitives.exclusive_scan(flock.populations, flock.starts, grid.cells() + 1);
  list_by_ticket<<<blocks, block>>>(flock.cells, flock.tickets, flock.starts, flock.indices, flock.count);
  ladder::part("reorder");
  settle_in_order<<<blocks, block>>>(flock.boids, flock.indices, flock.starts, flock.order, flock.in_order,
                                     flock.count, grid);
  return {grid, flock.starts, flock.starts + 1, flock.order};
}
