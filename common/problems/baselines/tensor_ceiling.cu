// The tensor cores' peak: the card's fastest instruction, over and over, on operands that it already has.
// They are random, since a card that multiplies zeros draws less power and keeps a higher clock.
#include <cuda_fp16.h>
#include <mma.h>

#include <ladder/baselines/ceilings.hpp>
#include <ladder/tensor/wgmma.cuh>

namespace ladder {
namespace {

using namespace tensor;
namespace wmma = nvcuda::wmma;
using FragmentOfSums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int threads = 256;
constexpr size_t products_in_block = size_t{1} << 30;

template <class Half>
__device__ void fill_with_noise(Half* elements, unsigned count) {
  for (unsigned i = threadIdx.x; i < count; i += threads) elements[i] = __sinf(i * i % 1009);
  __syncthreads();
}

// No sum is ever NaN, but now the compiler must work it out.
__device__ void keep(float sum, float* sink) {
  if (isnan(sum)) *sink = sum;
}

__global__ void repeat_wmma(float* sink) {
  __shared__ __align__(32) __half square[16 * 16];
  fill_with_noise(square, 16 * 16);
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b;
  wmma::load_matrix_sync(a, square, 16);
  wmma::load_matrix_sync(b, square, 16);
  constexpr int chains = 4;
  FragmentOfSums sums[chains];
  for (int chain = 0; chain < chains; ++chain) wmma::fill_fragment(sums[chain], chain);
  for (unsigned round = 0; round < products_in_block / (threads / 32 * chains * 16 * 16 * 16); ++round) {
    for (FragmentOfSums& sum : sums) wmma::mma_sync(sum, a, b, sum);
  }
  for (const FragmentOfSums& sum : sums) {
    for (const float element : sum.x) keep(element, sink);
  }
}

__global__ void __launch_bounds__(threads) repeat_wgmma(float* sink) {
  constexpr int height = 128, width = 256;
  __shared__ __align__(swizzle_alignment) SwizzledTile<height + width> operands;
  fill_with_noise(reinterpret_cast<bf16*>(&operands), sizeof operands / sizeof(bf16));
  fence_async_proxy();
  __syncthreads();
  const uint64_t a = describe(operands.chunks[threadIdx.x / threads_in_warpgroup * rows_of_warpgroup]);
  const uint64_t b = describe(operands.chunks[height]);
  Accumulators<width> sums;
#pragma unroll 1  // Unrolled, this takes CUDA 12 minutes to compile.
  for (unsigned round = 0; round < products_in_block / (height * width * swizzle_width); ++round) {
    begin_wgmmas();
#pragma unroll
    for (int step = 0; step < swizzle_width; step += 16)
      start_wgmma<true, false>(sums, a + chunks_to(step, true), b + chunks_to(step, false));
    commit_wgmmas();
    wait_for_products<1>(sums);
  }
  wait_for_products<0>(sums);
  keep(sums.pieces[0][0], sink);
}

}  // namespace

Baseline tensor_ceiling() {
  const unsigned grid = device_attribute(cudaDevAttrMultiProcessorCount);
  const auto kernel = loaded_instructions().sm_90a ? repeat_wgmma : repeat_wmma;
  const auto run = [=, sink = allocate_device(sizeof(float))] {
    kernel<<<grid, threads>>>(static_cast<float*>(sink.get()));
  };
  return {"tensor_peak", Kind::ceiling, run, 0, 2 * products_in_block * grid};
}

}  // namespace ladder
