// Boids: each steers by its neighbours, and nearly all the work is finding out who they are.
// A step reads one array and writes another, so that no boid sees a neighbour that has already moved.
#include "rows.cuh"
#include "rules.cuh"
#include "shared_search.cuh"
#include "sorting.cuh"

__global__ void step_brute_force(const Boid* boids, Boid* next, unsigned count) {
  // practice: Have a Neighbours consider every boid, with the `wrapped` offset that leads to it, and store
  //   after_step in `next`. These are in rules.cuh. The grid and its blocks are one-dimensional, with a
  //   thread for each boid. The last block may have spare threads.
  // budget brute_force: sectors 2400
  const unsigned index = thread_index();
  if (index >= count) return;
  const Boid boid = boids[index];
  Neighbours seen;
  for (unsigned other = 0; other < count; ++other) {
    seen.consider(wrapped(boids[other].position - boid.position), boids[other]);
  }
  next[index] = after_step(boid, seen);
  // end practice
}

// Calls visit(slot) for each boid in the cells that can hold a neighbour of `position`.
template <class Visit>
__device__ void for_each_slot_near(Vector3 position, const Sorted& sorted, Visit visit) {
  // practice: Go through the box of cells from the grid's first_in_sight to its last_in_sight, both included,
  //   and through the slots of each. Grid and Sorted are in grid.cuh. Each thread calls this alone, for its
  //   own boid. Blocks are one-dimensional, and spare threads have already returned.
  // budget scattered_grid, coherent_27_cells: requests 1000
  const int3 first = sorted.grid.first_in_sight(position), last = sorted.grid.last_in_sight(position);
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        const unsigned cell = sorted.grid.cell_at(x, y, z), end = sorted.ends[cell];
        for (unsigned slot = sorted.starts[cell]; slot < end; ++slot) visit(slot);
      }
    }
  }
  // end practice
}

// Only the indices are sorted. A warp's boids are all over the cube, so each lane loads a different
// neighbour.
__global__ void step_scattered(const Boid* boids, Boid* next, unsigned count, Sorted sorted) {
  const unsigned index = thread_index();
  if (index >= count) return;
  const Boid boid = boids[index];
  Neighbours seen;
  for_each_slot_near(boid.position, sorted, [&](unsigned slot) {
    const Boid& other = boids[sorted.order[slot]];
    seen.consider(wrapped(other.position - boid.position), other);
  });
  next[index] = after_step(boid, seen);
}

// The boids are in the order of their cells, so a warp's boids are near each other. Its lanes search mostly
// the same cells, and one load serves many lanes.
__global__ void step_coherent(const Boid* in_order, Boid* next, unsigned count, Sorted sorted) {
  // practice: As step_scattered, but `in_order` has the boid of each slot, and a thread takes a slot. `next`
  //   keeps the boids in their first order. The grid and its blocks are one-dimensional, and the last block
  //   may have spare threads.
  // budget coherent_grid: sectors 3500
  const unsigned own_slot = thread_index();
  if (own_slot >= count) return;
  const Boid boid = in_order[own_slot];
  Neighbours seen;
  for_each_slot_near(boid.position, sorted, [&](unsigned slot) {
    seen.consider(wrapped(in_order[slot].position - boid.position), in_order[slot]);
  });
  next[sorted.order[own_slot]] = after_step(boid, seen);
  // end practice
}

using Search = void(const Boid*, Boid*, unsigned, Sorted);

void search(Search* kernel, const Boid* boids, const Sorted& sorted, Flock& flock, unsigned block,
            size_t shared_bytes = 0) {
  ladder::part("search");
  kernel<<<ladder::blocks_for(flock.count, block), block, shared_bytes>>>(boids, flock.next, flock.count,
                                                                          sorted);
}

int main(int argc, char** argv) {
  ladder::Exercise<Flock> exercise(argc, argv);
  constexpr ladder::Blocks blocks = ladder::any_blocks.preferring(128);
  exercise.rung("brute_force", blocks, [](Flock& flock, unsigned block) {
    flock.skip_if_all_pairs_are_too_many();
    ladder::part("search");
    step_brute_force<<<ladder::blocks_for(flock.count, block), block>>>(flock.boids, flock.next, flock.count);
  });
  exercise.rung("scattered_grid", blocks, [](Flock& flock, unsigned block) {
    search(step_scattered, flock.boids, radix_sort(flock, wide_cells, block), flock, block);
  });
  exercise.rung("coherent_grid", blocks, [](Flock& flock, unsigned block) {
    search(step_coherent, flock.in_order, radix_sort_and_reorder(flock, wide_cells, block), flock, block);
  });
  exercise.rung("coherent_27_cells", blocks, [](Flock& flock, unsigned block) {
    search(step_coherent, flock.in_order, radix_sort_and_reorder(flock, narrow_cells, block), flock, block);
  });
  exercise.rung("counting_sort", blocks, [](Flock& flock, unsigned block) {
    search(step_coherent, flock.in_order, counting_sort(flock, narrow_cells, block), flock, block);
  });
  exercise.rung("thin_rows", blocks, [](Flock& flock, unsigned block) {
    search(step_by_rows, flock.in_order, counting_sort(flock, thin_cells, block), flock, block);
  });
  exercise.rung("shared_search", ladder::whole_warp_blocks.up_to(most_search_threads).preferring(128),
                [](Flock& flock, unsigned block) {
                  search(step_together, flock.in_order, counting_sort(flock, thin_cells, block), flock, block,
                         block / 32 * search_bytes_of_warp);
                });
  return exercise.run();
}
