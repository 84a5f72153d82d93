// The rung `three_kernels` follows the formula: a product, a softmax, and another product. The scores pass
// between them through global memory, and there is one for each pair of a query and a key.
#pragma once

#include <ladder/tiles.hpp>
#include <ladder/warp.hpp>

#include "problem.hpp"

constexpr unsigned square = 16;

// This is day 18's product in tiles. `load(step, a, b)` puts the operands from that step on in the two
// squares.
template <class Load>
__device__ float multiply_in_squares(unsigned steps, Load load) {
  __shared__ float a[square][square], b[square][square + 1];
  float sum = 0;
  for (unsigned step = 0; step < steps; step += square) {
    load(step, a, b);
    __syncthreads();
    for (unsigned i = 0; i < square; ++i) sum += a[threadIdx.y][i] * b[i][threadIdx.x];
    __syncthreads();
  }
  return sum;
}

template <class Element>
__device__ float element_or_zero(const Matrix<Element>& matrix, size_t row, size_t column) {
  return matrix.has(row, column) ? static_cast<float>(*matrix.at(row, column)) : 0;
}

__device__ inline Matrix<float> scores_of(const Heads& heads, float* scores, size_t head) {
  return {scores + head * heads.queries * heads.keys, heads.queries, heads.keys};
}

// blockIdx.y is the head, here and in the other rungs.
__global__ void score_all_pairs(Heads heads, float* scores, ladder::Tiles tiles) {
  const unsigned x = threadIdx.x, y = threadIdx.y, query = tiles.top() + y, key = tiles.left() + x;
  const float score = multiply_in_squares(heads.width, [&](unsigned step, auto& a, auto& b) {
    a[y][x] = element_or_zero(heads.q_of(blockIdx.y), query, step + x);
    b[x][y] = element_or_zero(heads.k_of(blockIdx.y), tiles.left() + y, step + x);
  });
  const Matrix<float> own = scores_of(heads, scores, blockIdx.y);
  if (own.has(query, key))
    *own.at(query, key) = key < heads.keys_seen_by(query) ? score * heads.scale : -INFINITY;
}

// A warp takes a row, in place.
__global__ void softmax_of_rows(float* scores, size_t rows, unsigned keys) {
  const size_t row = blockIdx.x * size_t{blockDim.y} + threadIdx.y;
  if (row >= rows) return;
  scores += row * keys;
  float most = -INFINITY, sum = 0;
  for (unsigned i = threadIdx.x; i < keys; i += 32) most = fmaxf(most, scores[i]);
  most = ladder::max_in_all_lanes(most);
  for (unsigned i = threadIdx.x; i < keys; i += 32) sum += __expf(scores[i] - most);
  sum = ladder::sum_in_all_lanes(sum);
  for (unsigned i = threadIdx.x; i < keys; i += 32) scores[i] = __expf(scores[i] - most) / sum;
}

__global__ void weigh_values(Heads heads, float* weights, ladder::Tiles tiles) {
  const unsigned x = threadIdx.x, y = threadIdx.y, query = tiles.top() + y, column = tiles.left() + x;
  const float mean = multiply_in_squares(heads.keys, [&](unsigned step, auto& a, auto& b) {
    a[y][x] = element_or_zero(scores_of(heads, weights, blockIdx.y), query, step + x);
    b[y][x] = element_or_zero(heads.v_of(blockIdx.y), step + y, column);
  });
  if (query < heads.queries) *heads.out_of(blockIdx.y).at(query, column) = mean;
}

inline void three_kernels(Attention& attention, unsigned /*block*/) {
  const Heads& heads = attention.heads;
  const size_t rows = size_t{heads.count} * heads.queries;
  float* scores = attention.buffers.scratch<float>("scores", rows * heads.keys);
  const ladder::Tiles of_scores(heads.queries, heads.keys, square, square),
      of_out(heads.queries, heads.width, square, square);
  ladder::part("scores");
  score_all_pairs<<<dim3(of_scores.count, heads.count), dim3(square, square)>>>(heads, scores, of_scores);
  ladder::part("softmax");
  softmax_of_rows<<<ladder::blocks_for(rows, 8), dim3(32, 8)>>>(scores, rows, heads.keys);
  ladder::part("values");
  weigh_values<<<dim3(of_out.count, heads.count), dim3(square, square)>>>(heads, scores, of_out);
}
