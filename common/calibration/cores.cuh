// What happens inside an SM: its pipes, its L1 cache and shared memory, barriers and branches.
#pragma once

#include <cuda_fp16.h>
#include <mma.h>

#include "chains.cuh"

// Every function is at its usual path for an argument from 0.1 to 0.8.
__device__ inline float fraction(int lane, int chain) { return 0.1f + 0.02f * lane + 0.01f * chain; }

STEP(Fp32, float, fraction(lane, chain), fmaf(x, with.tiny, start));
STEP(Fp64, double, fraction(lane, chain), fma(x, x, start));
STEP(Integer, unsigned, lane + chain, __funnelshift_l(x, start, x));
STEP(SpecialFunction, float, fraction(lane, chain), __sinf(x));
STEP(Shuffle, unsigned, lane + chain, __shfl_xor_sync(~0u, x, 1 + with.zero));
STEP(Barrier, unsigned, lane, (__syncthreads(), x));
STEP(SharedLoad, unsigned, 4 * chain,
     start + *reinterpret_cast<unsigned*>(reinterpret_cast<char*>(with.shared) + x));
STEP(CachedLoad, unsigned, 32 * chain, start + __ldca(with.global + x));
STEP(Fence, unsigned, lane, (with.global[start] = with.zero * x, __threadfence(), x));

// Shared memory has no instruction for this, so it is a loop of compare-and-swap.
STEP(SharedFloatAtomic, unsigned, threadIdx.x + 256 * chain,
     (atomicAdd(reinterpret_cast<float*>(with.shared) + start, 1.5f), x));

__constant__ unsigned constant_zeros[64];
STEP(ConstantLoadOf32Addresses, unsigned, lane + chain, start + constant_zeros[x]);

// An iteration is an addition, a comparison and a branch, each of which waits for the one before.
__global__ void loop_without_unrolling(Operands with, int rounds) {
  float x = with.tiny;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) x = fmaf(x, with.tiny, with.tiny);
  if (with.zero != 0) *with.global = static_cast<unsigned>(x);
}

// The factors are not zeros, with which a GPU would draw less power and keep a higher clock.
template <int chains>
__global__ void multiply_fragments(Operands with, int rounds) {
  namespace wmma = nvcuda::wmma;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[chains];
  wmma::fill_fragment(a, __float2half(__sinf(threadIdx.x)));
  wmma::fill_fragment(b, __float2half(__cosf(threadIdx.x)));
  for (int i = 0; i < chains; ++i) wmma::fill_fragment(sums[i], i);
  for (int round = 0; round < rounds; ++round)
    for (auto& sum : sums) wmma::mma_sync(sum, a, b, sum);
  for (auto& sum : sums)
    if (with.zero != 0)
      wmma::store_matrix_sync(reinterpret_cast<float*>(with.global), sum, 16, wmma::mem_row_major);
}

inline void measure_tensor_cores() {
  constexpr int chains = 4, warps_per_sm = 16, products = 16 * 16 * 16;
  report("mma_latency",
         cycles_per_round(2048, [](int rounds) { multiply_fragments<1><<<1, 32>>>(operands(), rounds); }));
  const auto on_every_sm = [](int rounds) {
    multiply_fragments<chains><<<sms(), 32 * warps_per_sm>>>(operands(), rounds);
  };
  report("mma_products_per_cycle", chains * warps_per_sm * products / cycles_per_round(2048, on_every_sm));
}

// The load's address takes a multiplication, and its result an addition.
inline double l1_latency() { return latency<CachedLoad>() - 2 * latency<Fp32>(); }

inline void measure_cores() {
  const double arithmetic = latency<Fp32>();
  report("fp32_interval", interval<Fp32>());
  report("integer_interval", interval<Integer>());
  report("fp64_interval", interval<Fp64>());
  report("sfu_interval", interval<SpecialFunction>());
  report("arithmetic_latency", arithmetic);
  report("fp64_latency", latency<Fp64>());
  report("sfu_latency", latency<SpecialFunction>() - arithmetic);  // __sinf first scales its argument.
  const auto loop = [](int rounds) { loop_without_unrolling<<<1, 32>>>(operands(), rounds); };
  report("branch_latency", cycles_per_round(1 << 14, loop) - 2 * arithmetic);
  report("barrier_latency", latency<Barrier>());
  report("barrier_interval", (latency<Barrier>(1024) - latency<Barrier>(32)) / 31);
  report("shuffle_latency", latency<Shuffle>());
  report("shared_latency", latency<SharedLoad>());
  report("shared_interval", interval<SharedLoad>());
  report("shared_swap_latency", latency<SharedFloatAtomic, 8>());
  report("shared_swap_interval", interval<SharedFloatAtomic, 8>());
  report("constant_interval", interval<ConstantLoadOf32Addresses>() / 32);
  report("l1_latency", l1_latency());
  report("l1_interval", interval<CachedLoad>());
  report("fence_latency", latency<Fence>());
  measure_tensor_cores();
}
