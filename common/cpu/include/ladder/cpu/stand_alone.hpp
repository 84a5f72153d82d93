// What `./ladder explain` puts before a program that was written for nvcc alone.
#pragma once

#include <cuda_runtime.h>
#include <math.h>  // NOLINT(modernize-deprecated-headers): it must meet the real lerp

#include <cstdio>

// Its output goes to a pipe, and the last lines must not be lost in a buffer if it crashes or is stopped.
[[maybe_unused]] static const int ladder_line_buffering = std::setvbuf(stdout, nullptr, _IOLBF, 0);

// nvcc compiles a file once for the host and once for the card. There is one pass here, and kernels matter
// most.
#define __CUDACC__ 1
#define __CUDA_ARCH__ 750

// nvcc's default is C++17, which leaves this name free.
#define lerp lerp_
