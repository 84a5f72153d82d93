// A fluid by the lattice Boltzmann method. In each step the populations stream to the neighbouring cells, and
// then collide there. A cell needs little arithmetic for the 72 bytes that it moves, so the layout in memory
// matters most.
#include <ladder/cell.hpp>

#include "collide.cuh"
#include "temporal_blocking.cuh"

using ladder::Cell;

// Two layouts. Each gives the index of a cell's population.
struct ArrayOfStructs {
  __device__ static size_t at(const Tank&, size_t cell, int direction) {
    return cell * directions + direction;
  }
};
struct StructOfArrays {
  __device__ static size_t at(const Tank& tank, size_t cell, int direction) {
    return direction * tank.cells + cell;
  }
};

// Each thread gathers the populations that move into its cell, so it stores only to its own cell.
template <class Layout>
__global__ void stream(const float* __restrict__ now, float* __restrict__ next, Tank tank,
                       ladder::Tiles tiles) {
  const Cell cell(tiles, tank.width, tank.height);
  if (!cell.exists()) return;
#pragma unroll
  for (int d = 0; d < directions; ++d)
    next[Layout::at(tank, cell.at(0, 0), d)] = now[Layout::at(tank, cell.at(-dx_of(d), -dy_of(d)), d)];
}

template <class Layout>
__global__ void collide(float* state, Tank tank, ladder::Tiles tiles) {
  const Cell cell(tiles, tank.width, tank.height);
  if (!cell.exists()) return;
  Populations f;
#pragma unroll
  for (int d = 0; d < directions; ++d) f.of[d] = state[Layout::at(tank, cell.at(0, 0), d)];
  f = collided(f, tank.kinds[cell.at(0, 0)], tank.relaxation);
#pragma unroll
  for (int d = 0; d < directions; ++d) state[Layout::at(tank, cell.at(0, 0), d)] = f.of[d];
}

template <class From, class To>
__global__ void rearrange(const float* __restrict__ from, float* __restrict__ to, Tank tank,
                          ladder::Tiles tiles) {
  const Cell cell(tiles, tank.width, tank.height);
  if (!cell.exists()) return;
  for (int d = 0; d < directions; ++d)
    to[To::at(tank, cell.at(0, 0), d)] = from[From::at(tank, cell.at(0, 0), d)];
}

// The populations stay in registers between streaming and colliding.
__global__ void stream_and_collide(const float* __restrict__ now, float* __restrict__ next, Tank tank,
                                   ladder::Tiles tiles) {
  // practice: Do the work of stream and collide on a StructOfArrays, with one load and one store for each
  //   population. Each thread has one cell, and a one-dimensional block covers one of `tiles`: a piece of one
  //   row. A row's last block may have spare threads.
  // budget fused: requests 20, sectors 100
  const Cell cell(tiles, tank.width, tank.height);
  if (!cell.exists()) return;
  Populations f;
#pragma unroll
  for (int d = 0; d < directions; ++d)
    f.of[d] = now[StructOfArrays::at(tank, cell.at(-dx_of(d), -dy_of(d)), d)];
  f = collided(f, tank.kinds[cell.at(0, 0)], tank.relaxation);
#pragma unroll
  for (int d = 0; d < directions; ++d) next[StructOfArrays::at(tank, cell.at(0, 0), d)] = f.of[d];
  // end practice
}

// A block takes a piece of one row, so that it reads long runs of each plane.
ladder::Tiles pieces_of_rows(const Fluid& fluid, unsigned block) {
  return {size_t(fluid.height), size_t(fluid.width), 1, block};
}

template <class Layout>
void stream_then_collide(const float* from, float* to, Tank tank, ladder::Tiles tiles) {
  stream<Layout><<<tiles.count, tiles.width>>>(from, to, tank, tiles);
  collide<Layout><<<tiles.count, tiles.width>>>(to, tank, tiles);
}

// The problem's state is a struct of arrays, so the first and the last launch convert the layout.
void array_of_structs(Fluid& fluid, unsigned block) {
  const ladder::Tiles tiles = pieces_of_rows(fluid, block);
  ladder::ping_pong(
      fluid.start, fluid.end, fluid.spare, fluid.steps + 2, [&](const float* from, float* to, int pass) {
        if (pass == 0) {
          rearrange<StructOfArrays, ArrayOfStructs><<<tiles.count, block>>>(from, to, fluid.tank, tiles);
        } else if (pass <= fluid.steps) {
          stream_then_collide<ArrayOfStructs>(from, to, fluid.tank, tiles);
        } else {
          rearrange<ArrayOfStructs, StructOfArrays><<<tiles.count, block>>>(from, to, fluid.tank, tiles);
        }
      });
}

void struct_of_arrays(Fluid& fluid, unsigned block) {
  fluid.each_step([&](const float* from, float* to, int) {
    stream_then_collide<StructOfArrays>(from, to, fluid.tank, pieces_of_rows(fluid, block));
  });
}

void fused(Fluid& fluid, unsigned block) {
  const ladder::Tiles tiles = pieces_of_rows(fluid, block);
  fluid.each_step([&](const float* from, float* to, int) {
    stream_and_collide<<<tiles.count, block>>>(from, to, fluid.tank, tiles);
  });
}

// A lane holds one cell, so each fused step needs one more lane of halo on each side.
void in_registers(Fluid& fluid, unsigned block) {
  constexpr int steps = 4, most_rows = 64;
  const ladder::Strips strips(fluid.width, fluid.height, steps, most_rows);
  fluid.each_leap<steps>([&](const float* from, float* to, int, auto count) {
    take_fused_steps<count()><<<strips.blocks(block), block>>>(from, to, fluid.tank, strips);
  });
}

int main(int argc, char** argv) {
  ladder::Exercise<Fluid> exercise(argc, argv);
  exercise.rung("array_of_structs", ladder::any_blocks, array_of_structs);
  exercise.rung("struct_of_arrays", ladder::any_blocks, struct_of_arrays);
  exercise.rung("fused", ladder::any_blocks, fused);
  exercise.rung("in_registers", ladder::whole_warp_blocks.up_to(256).preferring(128), in_registers);
  return exercise.run();
}
