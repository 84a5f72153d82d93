// The fast ways to copy need rows that are whole chunks of 16 bytes. An operand with other rows is first
// copied, with zeros after each row, and zeros add nothing to a sum. The copy is part of the rung's time.
#pragma once

#include <algorithm>
#include <ladder/blocks.hpp>
#include <ladder/tensor/hopper.cuh>

#include "problem.hpp"

struct Padding {
  Matrix<const bf16> from;
  bf16* to;

  __host__ __device__ size_t chunks_in_row() const {
    return from.has_chunks() ? 0 : padded(from.columns) / 8;
  }
  size_t chunks() const { return from.rows * chunks_in_row(); }
  Matrix<const bf16> result() const {
    return from.has_chunks() ? from : Matrix<const bf16>{to, from.rows, padded(from.columns)};
  }
};

constexpr unsigned padding_threads = 256;

// A thread makes one chunk. One launch does both operands: the first blocks have a, and the rest b.
static __global__ void pad(Padding a, Padding b, unsigned blocks_for_a) {
  let_dependent_start();
  const bool has_a = blockIdx.x < blocks_for_a;
  const Padding own = has_a ? a : b;
  const size_t chunk = size_t{blockIdx.x - (has_a ? 0 : blocks_for_a)} * padding_threads + threadIdx.x;
  const size_t row = chunk / own.chunks_in_row(), column = chunk % own.chunks_in_row() * 8;
  if (row >= own.from.rows) return;
  const auto* elements = reinterpret_cast<const uint16_t*>(own.from.at(row, column));
  const auto element = [&](int i) -> unsigned { return column + i < own.from.columns ? elements[i] : 0; };
  const auto pair = [&](int i) { return element(i) | element(i + 1) << 16; };
  reinterpret_cast<uint4*>(own.to)[chunk] = {pair(0), pair(2), pair(4), pair(6)};
}

// Returns the same product, of operands whose rows are whole chunks.
inline Product<bf16> with_padded_operands(const Product<bf16>& product, const Workspace& scratch) {
  const Padding a{product.a, scratch.a}, b{product.b, scratch.b};
  const unsigned for_a = ladder::blocks_for(a.chunks(), padding_threads),
                 for_b = ladder::blocks_for(b.chunks(), padding_threads);
  if (for_a + for_b > 0) pad<<<for_a + for_b, padding_threads>>>(a, b, for_a);
  return {a.result(), b.result(), product.c};
}

// Runs a rung that needs whole chunks in c too.
inline void with_padding(const TensorMatmul& problem, void (*launch)(const Product<bf16>&)) {
  if (problem.suits_fast_copies()) return launch(problem.product);
  Product<bf16> product = with_padded_operands(problem.product, problem.scratch);
  const Matrix<bf16> c = product.c;
  if (c.has_chunks()) return launch(product);
  product.c = {problem.scratch.c, c.rows, padded(c.columns)};
  launch(product);
  const size_t row_bytes = c.columns * sizeof(bf16);
  ladder::check(cudaMemcpy2DAsync(c.elements, row_bytes, product.c.elements, product.c.columns * sizeof(bf16),
                                  row_bytes, c.rows, cudaMemcpyDeviceToDevice));
}
