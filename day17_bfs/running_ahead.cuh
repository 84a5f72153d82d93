// One launch runs many levels with no grid barrier. Each block searches from its share of the frontier, at
// its own pace. A block that runs ahead may reach a vertex by a longer path, so a level is only a bid, and
// the lowest bid wins.
#pragma once

#include "frontier.cuh"

// The simulator's graphs are small, and should still fill a queue and take several launches.
constexpr int fused_levels = ladder::on_gpu ? 256 : 6;  // in one launch; measured: 512 gains little more
constexpr unsigned room = ladder::on_gpu ? 2048 : 16;   // rows in each of a block's queues: 32 KiB in all
constexpr unsigned team_size = 4;                       // threads for a row, as suits grids and roads
constexpr unsigned longest_row = 64;  // A longer row would keep its team, and so the block, waiting.

// The queues hold rows instead of vertices, so the next level need not load the offsets.
struct Row {
  unsigned begin, end;
};

__device__ inline Row row_of(const Search& search, unsigned vertex) {
  return {search.outgoing.offsets[vertex], search.outgoing.offsets[vertex + 1]};
}

// Returns true if `level` is the vertex's lowest bid so far. As an unsigned, `unreached` is the highest.
__device__ inline bool bid(const Search& search, unsigned vertex, unsigned level) {
  return level < atomicMin(reinterpret_cast<unsigned*>(&search.levels[vertex]), level);
}

// A block that overflows its queue or meets a long row gives up, and lowers last_sure_level to its current
// level. Up to that level, every winning bid has been followed, so the levels are right.
__global__ void run_ahead(Search search, int first_level, unsigned frontier_size) {
  // The queues and sizes are used in turn, like the global queues and tallies.
  __shared__ Row queues[2][room];
  __shared__ unsigned sizes[3];
  constexpr unsigned overflow = room + 1;  // Adding this to a size makes the whole block give up together.
  const auto push = [&](Row row, int level) {
    const unsigned slot = atomicAdd(&sizes[level % 3], row.end - row.begin > longest_row ? overflow : 1);
    if (slot < room) queues[level % 2][slot] = row;
  };

  if (threadIdx.x < 3) sizes[threadIdx.x] = 0;
  __syncthreads();
  const unsigned share = (frontier_size + gridDim.x - 1) / gridDim.x;
  const unsigned end = min((blockIdx.x + 1) * share, frontier_size);
  for (unsigned slot = blockIdx.x * share + threadIdx.x; slot < end; slot += blockDim.x) {
    push(row_of(search, queue_of(search, first_level)[slot]), first_level);
  }

  for (int level = first_level; level < first_level + fused_levels; ++level) {
    __syncthreads();
    const unsigned size = sizes[level % 3];
    if (size > room && threadIdx.x == 0) atomicMin(search.last_sure_level, level);
    if (size == 0 || size > room) return;
    // Adding 0 atomically reads the value without a data race.
    const int sure = threadIdx.x == 0 ? atomicAdd(search.last_sure_level, 0) : 0;
    for (unsigned place = threadIdx.x; place < size * team_size; place += blockDim.x) {
      const Row row = queues[level % 2][place / team_size];
      for (size_t entry = size_t{row.begin} + place % team_size; entry < row.end; entry += team_size) {
        const unsigned child = search.outgoing.neighbours[entry];
        // This load is issued first, so that it overlaps the bid.
        const Row of_child = row_of(search, child);
        if (bid(search, child, level + 1)) push(of_child, level + 1);
      }
    }
    if (threadIdx.x > 0) continue;
    sizes[(level + 2) % 3] = 0;
    // Give up, since levels beyond last_sure_level would be thrown away.
    if (sure <= level) atomicAdd(&sizes[(level + 1) % 3], overflow);
  }
}

// Forgets the bids beyond a level, and makes that level the frontier.
__global__ void fall_back_to(Search search, int level) {
  const size_t vertex = thread_in_grid();
  if (vertex >= search.vertices) return;
  const int found = search.levels[vertex];
  if (found > level) search.levels[vertex] = unreached;
  if (found == level) *reserve(search, level, {1, degree(search, vertex)}) = vertex;
}

// Returns the level that it gets to: `level` itself if the frontier is too wide or its rows too long.
inline int try_running_ahead(const Search& search, int level, Tally frontier, unsigned block) {
  const unsigned grid = ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  const bool has_room_to_grow = frontier.vertices <= grid * room / 2;
  if (!has_room_to_grow || frontier.entries > 2 * team_size * frontier.vertices) return level;
  int sure = level + fused_levels;
  ladder::check(cudaMemcpy(search.last_sure_level, &sure, sizeof sure, cudaMemcpyHostToDevice));
  run_ahead<<<grid, block>>>(search, level, frontier.vertices);
  cudaMemsetAsync(search.tallies, 0, 3 * sizeof(Tally));
  ladder::check(cudaMemcpy(&sure, search.last_sure_level, sizeof sure, cudaMemcpyDeviceToHost));
  fall_back_to<<<ladder::blocks_for(search.vertices, block), block>>>(search, sure);
  return sure;
}
