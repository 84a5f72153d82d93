// What a program that knows of the simulator may change about it. No kernel may be running at the time.
#pragma once

#include <cstdint>

namespace ladder::simulator {

struct Settings {
  // With fewer SMs than an H100 has, a small problem fills the GPU. Set it before the first CUDA call.
  unsigned multiprocessors = 132;

  // The warps of a block take turns. Most missing barriers change the result in one order or the other.
  bool runs_last_warp_first = false;

  // An access just outside an array ends the launch, and so does a hang, with cudaErrorLaunchFailure.
  bool is_strict = false;

  // A block is stopped after it has had LADDER_BLOCK_SECONDS of processor time.
  bool limits_time = false;

  // The optimised code reports to an observer, which slows it. Set it before the first CUDA call.
  bool counts_kernels = false;
};

inline constinit Settings settings;

// Fresh memory holds this word. It is far from zero in every type, and it is no NaN, because a NaN would pass
// a program's own test of `fabs(a - b) > eps`.
constexpr uint32_t unwritten_word = 0xce5bce5b;

}  // namespace ladder::simulator
