// CUDA's keywords and built-in variables.
#pragma once

#include <ladder/cpu/vector_types.hpp>

// `./ladder explain` reads these marks in clang's output.
#ifdef LADDER_TRACED
#define LADDER_MARK(what) __attribute__((annotate(what)))
#else
#define LADDER_MARK(what)
#endif

#define __global__ LADDER_MARK("kernel")
#define __device__
#define __host__
#define __constant__ LADDER_MARK("constant")
#define __managed__ LADDER_MARK("managed")
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// A block's threads are fibers on one OS thread, so what is local to that thread is shared by the block.
#define __shared__ thread_local

extern constinit thread_local uint3 threadIdx, blockIdx;
extern constinit thread_local dim3 blockDim, gridDim;
constexpr int warpSize = 32;
