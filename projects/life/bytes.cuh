// Life with a byte for each cell: the obvious way, and then with a tile in shared memory.
#pragma once

#include <ladder/tiles.hpp>

#include "problem.hpp"

__device__ inline uint8_t fate(ladder::LifeRule rule, unsigned is_alive, unsigned neighbours) {
  return (is_alive ? rule.survivals : rule.births) >> neighbours & 1;
}

__global__ void step_bytes(const uint8_t* now, uint8_t* next, Torus torus, ladder::LifeRule rule,
                           ladder::Tiles tiles) {
  const int x = tiles.left() + threadIdx.x, y = tiles.top() + threadIdx.y;
  if (x >= torus.width || y >= torus.height) return;
  const int left = before(x, torus.width), right = after(x, torus.width);
  const uint8_t* above = now + torus.byte_at(0, before(y, torus.height));
  const uint8_t* level = now + torus.byte_at(0, y);
  const uint8_t* below = now + torus.byte_at(0, after(y, torus.height));
  const unsigned neighbours = above[left] + above[x] + above[right] + level[left] + level[right] +
                              below[left] + below[x] + below[right];
  next[torus.byte_at(x, y)] = fate(rule, level[x], neighbours);
}

// Wraps a halo's coordinate, from -1 to `period`, round the torus. A tile that overhangs the torus also asks
// for larger coordinates, but never uses those cells.
__device__ inline int round_torus(int place, int period) {
  if (place < 0) return period - 1;
  return place < period ? place : 0;
}

// The block loads its cells once, with a halo of one all round, as on day 5.
__global__ void step_tile(const uint8_t* now, uint8_t* next, Torus torus, ladder::LifeRule rule,
                          ladder::Tiles tiles) {
  constexpr int pitch = 32 + 2;
  __shared__ uint8_t tile[pitch * pitch];
  const int left = tiles.left(), top = tiles.top();
  for (unsigned i = threadIdx.y * 32 + threadIdx.x; i < pitch * (blockDim.y + 2); i += 32 * blockDim.y) {
    const int x = left + static_cast<int>(i % pitch) - 1, y = top + static_cast<int>(i / pitch) - 1;
    tile[i] = now[torus.byte_at(round_torus(x, torus.width), round_torus(y, torus.height))];
  }
  __syncthreads();

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= torus.width || y >= torus.height) return;
  const uint8_t* own = tile + (threadIdx.y + 1) * pitch + threadIdx.x + 1;
  const unsigned neighbours = own[-pitch - 1] + own[-pitch] + own[-pitch + 1] + own[-1] + own[1] +
                              own[pitch - 1] + own[pitch] + own[pitch + 1];
  next[torus.byte_at(x, y)] = fate(rule, *own, neighbours);
}

__global__ void unpack(const unsigned* words, uint8_t* bytes, Torus torus, ladder::Tiles tiles) {
  const int x = tiles.left() + threadIdx.x, y = tiles.top() + threadIdx.y;
  if (x < torus.width && y < torus.height)
    bytes[torus.byte_at(x, y)] = torus.cell_in(words + torus.word_at(0, y), x);
}

// A warp has 32 cells of a row, so its ballot is the packed word of those cells.
__global__ void pack(const uint8_t* bytes, unsigned* words, Torus torus, ladder::Tiles tiles) {
  const int x = tiles.left() + threadIdx.x, y = tiles.top() + threadIdx.y;
  if (y >= torus.height) return;
  const unsigned word = __ballot_sync(0xffffffff, x < torus.width && bytes[torus.byte_at(x, y)]);
  if (threadIdx.x == 0) words[torus.word_at(x / 32, y)] = word;
}

using ByteStep = void(const uint8_t*, uint8_t*, Torus, ladder::LifeRule, ladder::Tiles);

inline void run_in_bytes(ByteStep* step, Life& life, unsigned block) {
  const dim3 threads(32, block / 32);
  const ladder::Tiles tiles(life.height, life.width, threads.y, threads.x);
  uint8_t *now = life.bytes, *next = life.spare_bytes;
  unpack<<<tiles.count, threads>>>(life.start, now, life.torus, tiles);
  for (int generation = 1; generation <= life.steps; ++generation) {
    step<<<tiles.count, threads>>>(now, next, life.torus, life.rule, tiles);
    std::swap(now, next);
    ladder::keep_pace(static_cast<double>(generation) / life.steps);
  }
  pack<<<tiles.count, threads>>>(now, life.end, life.torus, tiles);
}
