// The tensor cores' peak: the card's fastest instruction, over and over, on operands that it already has.
// They are random, since a card that multiplies zeros draws less power and keeps a higher clock.
#include "architecture.cuh"
#include "fragments.cuh"
#include "hopper_instructions.cuh"

namespace {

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
  FragmentOfA<__half> a;
  FragmentOfB<__half> b;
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
  __shared__ __align__(sizeof(SwizzledTile<8>)) WideStage stage;
  fill_with_noise(reinterpret_cast<bf16*>(&stage), sizeof stage / sizeof(bf16));
  fence_async_proxy();
  __syncthreads();
  WideAccumulators sums;
#pragma unroll 1  // Unrolled, this takes CUDA 12 minutes to compile.
  for (unsigned round = 0; round < products_in_block / (stage.height * stage.width * stage.tile_k); ++round) {
    start_products(sums, stage, threadIdx.x / threads_in_warpgroup);
    wait_for_products<1>(sums);
  }
  wait_for_products<0>(sums);
  keep(sums.pieces[0][0], sink);
}

}  // namespace

ladder::Baseline tensor_ceiling() {
  using namespace ladder;
  if (!on_gpu) return Baseline::missing("tensor_peak", Kind::ceiling, "needs a GPU");
  const unsigned grid = device_attribute(cudaDevAttrMultiProcessorCount);
  const auto kernel = loaded_instructions().sm_90a ? repeat_wgmma : repeat_wmma;
  const auto run = [=, sink = allocate_device(sizeof(float))] {
    kernel<<<grid, threads>>>(static_cast<float*>(sink.get()));
  };
  return {"tensor_peak", Kind::ceiling, run, 0, 2 * products_in_block * grid};
}
