// Attention. The first rung stores a score for every pair of a query and a key. The others store none: they
// take the keys a tile at a time, and the online softmax mends what they have added so far.
#include "decode.cuh"
#include "hopper.cuh"
#include "mma.cuh"
#include "three_kernels.cuh"

// ---- Rung tiled ----

// This is FlashAttention on the ordinary cores. Four lanes share a query, and each keeps a quarter of its
// columns.
constexpr unsigned tiled_threads = 128, lanes_of_query = 4, tiled_queries = tiled_threads / lanes_of_query,
                   tiled_keys = 16;

// A query's running result. `out` and `sum` are weighted by exp(score - most).
template <int columns>
struct Running {
  float most = -FLT_MAX, sum = 0, out[columns] = {};

  // Turns a tile's scores into weights, ready for their values to be added to `out`.
  __device__ void take(float (&scores)[tiled_keys]) {
    // practice: Raise `most` to the largest score so far, and rescale `sum` and `out` to match. Then
    //   replace each score by its weight, and add that to `sum`. A masked score is -inf. Each thread
    //   works alone here.
    // budget tiled: sectors 40
    float larger = most;
#pragma unroll
    for (const float score : scores) larger = fmaxf(larger, score);
    const float factor = __expf(most - larger);
    most = larger;
    sum *= factor;
#pragma unroll
    for (float& value : out) value *= factor;
#pragma unroll
    for (float& score : scores) {
      score = __expf(score - most);
      sum += score;
    }
    // end practice
  }
};

template <int width>
__global__ void __launch_bounds__(tiled_threads) attend_in_tiles(Heads heads) {
  constexpr int columns = width / lanes_of_query;
  __shared__ __align__(16) float k[tiled_keys][width], v[tiled_keys][width];
  const unsigned head = blockIdx.y, top = blockIdx.x * tiled_queries,
                 query = top + threadIdx.x / lanes_of_query;
  // A lane's columns come in fours, which one instruction loads from shared memory.
  const auto column = [](int i) { return i / 4 * 16 + threadIdx.x % lanes_of_query * 4 + i % 4; };

  float q[columns];
#pragma unroll
  for (int i = 0; i < columns; ++i) q[i] = element_or_zero(heads.q_of(head), query, column(i));

  Running<columns> running;
  for (unsigned first_key = 0; first_key < heads.keys_seen_by(top + tiled_queries - 1);
       first_key += tiled_keys) {
    for (unsigned i = threadIdx.x; i < tiled_keys * width; i += tiled_threads) {
      k[i / width][i % width] = element_or_zero(heads.k_of(head), first_key + i / width, i % width);
      v[i / width][i % width] = element_or_zero(heads.v_of(head), first_key + i / width, i % width);
    }
    __syncthreads();

    float scores[tiled_keys];
#pragma unroll
    for (unsigned key = 0; key < tiled_keys; ++key) {
      float score = 0;
#pragma unroll
      for (int i = 0; i < columns; ++i) score += q[i] * k[key][column(i)];
      score = ladder::sum_in_all_lanes<lanes_of_query>(score) * heads.scale;
      scores[key] = first_key + key < heads.keys_seen_by(query) ? score : -INFINITY;
    }
    running.take(scores);
#pragma unroll
    for (unsigned key = 0; key < tiled_keys; ++key) {
#pragma unroll
      for (int i = 0; i < columns; ++i) running.out[i] += scores[key] * v[key][column(i)];
    }
    __syncthreads();
  }

  if (query >= heads.queries) return;
#pragma unroll
  for (int i = 0; i < columns; ++i) *heads.out_of(head).at(query, column(i)) = running.out[i] / running.sum;
}

template <int width>
void in_tiles(const Heads& heads) {
  attend_in_tiles<width>
      <<<dim3(ladder::blocks_for(heads.queries, tiled_queries), heads.count), tiled_threads>>>(heads);
}

int main(int argc, char** argv) {
  using ladder::blocks_of;
  ladder::Exercise<Attention> exercise(argc, argv);
  exercise.rung("three_kernels", blocks_of(square * square), three_kernels);

  // Arrays of registers need the width as a constant, so each of these kernels is compiled twice.
  using Launch = void (*)(const Heads&);
  const auto rung = [&](const char* name, ladder::Blocks blocks, Launch for_64, Launch for_128) {
    exercise.rung(name, blocks,
                  [=](Attention& a, unsigned) { (a.heads.width == 64 ? for_64 : for_128)(a.heads); });
  };
  rung("tiled", blocks_of(tiled_threads), in_tiles<64>, in_tiles<128>);
  rung("mma", blocks_of(mma_threads), with_mma<64>, with_mma<128>);
  rung("specialised", blocks_of(hopper_threads), on_hopper<64, false>, on_hopper<128, false>);
  rung("overlapped", blocks_of(hopper_threads), on_hopper<64, true>, on_hopper<128, true>);

  const auto decode = [](Attention& a, unsigned) {
    a.heads.width == 64 ? split_cache<64>(a) : split_cache<128>(a);
  };
  exercise.rung("split_cache", blocks_of(decode_threads), decode).only_with("--mode", "decode");
  return exercise.run();
}
