// The rungs from `packed` on: packing the operands, copying k-tiles to shared memory, and reading ahead.
#pragma once

#include <cuda_pipeline.h>

#include <ladder/tiles.hpp>

#include "tile.cuh"

// ---- Packing ----

// Every element of a and b is fetched by a whole row or column of tiles, and each time its address and its
// bounds are worked out, and a is transposed. Packing does all that once. It lays the k-tiles out as shared
// memory wants them, one after another, with zeros past the edges.

// A block packs four k-tiles, so that it reads whole lines of a.
constexpr int packing_threads = 256, steps_packed = 4 * tile_k;

// `tiles` covers the operand as b lies, with the steps going down. For a, day 23's transpose comes first.
template <bool transposes>
__global__ void pack(Input operand, ladder::Tiles tiles, KTile* packed, unsigned k_tiles) {
  __shared__ float steps[steps_packed][block_tile + 1];
  const Input own =
      transposes ? operand.from(tiles.left(), tiles.top()) : operand.from(tiles.top(), tiles.left());
  constexpr int width = transposes ? steps_packed : block_tile, count = steps_packed * block_tile;
#pragma unroll
  for (int first = 0; first < count; first += packing_threads) {
    const unsigned row = (first + threadIdx.x) / width, column = (first + threadIdx.x) % width;
    (transposes ? steps[column][row] : steps[row][column]) = own.has(row, column) ? *own.at(row, column) : 0;
  }
  __syncthreads();

  KTile* of_tile = packed + tiles.left() / block_tile * k_tiles;
  if (tiles.left() / block_tile + 1 == tiles.across) k_tiles += Packed::spare_k_tiles;
#pragma unroll
  for (int first = 0; first < count; first += packing_threads) {
    const unsigned step = (first + threadIdx.x) / block_tile, place = threadIdx.x % block_tile;
    const unsigned k_tile = tiles.top() / tile_k + step / tile_k;
    if (k_tile < k_tiles) of_tile[k_tile].steps[step % tile_k][place] = steps[step][place];
  }
}

inline void pack_operands(const Sgemm& product) {
  const auto& [a, b, c, m, n, k] = product.matrices;
  const Packed& packed = product.packed;
  const size_t steps = k + Packed::spare_k_tiles * tile_k;
  const ladder::Tiles of_a(steps, m, steps_packed, block_tile), of_b(steps, n, steps_packed, block_tile);
  ladder::part("pack");
  pack<true><<<of_a.count, packing_threads>>>(window_on(a, m, k), of_a, packed.a, packed.k_tiles);
  pack<false><<<of_b.count, packing_threads>>>(window_on(b, k, n), of_b, packed.b, packed.k_tiles);
  ladder::part("multiply");
}

// ---- Copying ----

// Packed k-tiles lie as shared memory wants them, so fetching one is a plain copy.

using PackedKTiles = KTiles<0>;

// A Copier does one thread's part in bringing a tile's k-tiles to shared memory, a pair at a time. It may
// read two past the tile's last. A test for that would keep the compiler from spreading the copies among the
// FMAs.
class Copier {
  static constexpr int fours_in_k_tile = sizeof(KTile) / sizeof(float4), threads = Large::threads;
  static constexpr int fours_each = fours_in_k_tile / threads;

 public:
  // These registers hold the thread's part of a pair.
  struct Fours {
    float4 a[fours_each], b[fours_each];

    __device__ void store(PackedKTiles& k_tiles) const {
      for (int i = 0; i < fours_each; ++i)
        own(k_tiles.a)[i * threads] = a[i], own(k_tiles.b)[i * threads] = b[i];
    }
  };

  __device__ Copier(const Packed& packed, ladder::Corner corner, unsigned first_k_tile = 0)
      : a_(own(packed.a + corner.top / block_tile * packed.k_tiles + first_k_tile)),
        b_(own(packed.b + corner.left / block_tile * packed.k_tiles + first_k_tile)) {}

  __device__ Fours load_next() {
    Fours fours;
    for (int i = 0; i < fours_each; ++i) fours.a[i] = a_[i * threads], fours.b[i] = b_[i * threads];
    move_on();
    return fours;
  }

  // Since sm_80, a copy can go from global to shared memory by itself. It takes no register, and the thread
  // does not wait. On an older GPU it is a load and a store.
  __device__ void start_next(PackedKTiles& k_tiles) {
    for (int i = 0; i < fours_in_k_tile; i += threads) {
      __pipeline_memcpy_async(own(k_tiles.a) + i, a_ + i, sizeof(float4));
      __pipeline_memcpy_async(own(k_tiles.b) + i, b_ + i, sizeof(float4));
    }
    __pipeline_commit();
    move_on();
  }

 private:
  static __device__ float4* own(void* k_tile) { return static_cast<float4*>(k_tile) + threadIdx.x; }
  __device__ void move_on() { a_ += fours_in_k_tile, b_ += fours_in_k_tile; }

  const float4 *a_, *b_;
};

// A thread can wait only for its own copies. The barrier waits for the other threads.
__device__ inline void wait_for_copies() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

// ---- Reading ahead ----

// Double buffering once more, a level down: a step's fragments are read while the step before is multiplied.
// The compiler does that by itself within a k-tile. It cannot across the barrier, after which all of a
// block's warps would wait for shared memory at once. So the barrier moves to before a k-tile's last step.

// Sums `count` k-tiles. The whole block must call it.
__device__ inline Sums<Large> sum_reading_ahead(Copier copier, unsigned count, PackedKTiles (&k_tiles)[2]) {
  Sums<Large> sums;
  Fragments<Large> current;
  const auto turn_to = [&](unsigned turn) {
    // The next k-tile is then in shared memory, and every thread has read its last fragment of the current
    // one.
    wait_for_copies();
    copier.start_next(k_tiles[turn ^ 1]);
  };
  copier.start_next(k_tiles[0]);
  turn_to(0);
  current.read(k_tiles[0], 0);
#pragma unroll 1
  for (unsigned turn = 0; count > 0; --count) {
#pragma unroll
    for (int step = 1; step <= tile_k; ++step) {
      if (step == tile_k) turn_to(turn ^= 1);
      Fragments<Large> next;
      next.read(k_tiles[turn], step % tile_k);
      sums.add(current);
      current = next;
    }
  }
  wait_for_copies();  // The last copies are unused, but must land before the buffers are used again.
  return sums;
}
