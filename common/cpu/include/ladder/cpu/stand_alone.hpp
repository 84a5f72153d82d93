// What `./ladder explain` puts before a program that was written for nvcc alone.
#pragma once

#include <cuda_runtime.h>
#include <math.h>  // NOLINT(modernize-deprecated-headers): it must meet the real lerp

// nvcc compiles a file once for the host and once for the card. There is one pass here, and kernels matter
// most.
#define __CUDACC__ 1
#define __CUDA_ARCH__ 750

// nvcc's default is C++17, which leaves this name free.
#define lerp lerp_
