// What a program that knows of the simulator may change about it. No kernel may be running at the time.
#pragma once

#include <cstdint>

namespace ladder::simulator {

// What a module's code is loaded for. For all but the first it reports to an observer, which slows it.
enum class Purpose : uint8_t { running, counting, predicting, finding_faults };

struct Settings {
  // With fewer SMs than an H100 has, a small problem fills the GPU. Set it before the first CUDA call.
  unsigned multiprocessors = 132;

  // The warps of a block take turns. Most missing barriers change the result in one order or the other.
  bool runs_last_warp_first = false;

  // Of the queued work that may start, the oldest runs first, or else the newest. The second order changes
  // the result of most programs that lack a wait between streams.
  bool runs_newest_work_first = false;

  // An access just outside an array ends the launch, and so does a hang, with cudaErrorLaunchFailure.
  bool is_strict = false;

  // A block is stopped after it has had LADDER_BLOCK_SECONDS of processor time.
  bool limits_time = false;

  // The purpose of the optimised code. Set it before the first CUDA call.
  Purpose purpose = Purpose::running;
};

inline constinit Settings settings;

// Fresh memory holds this word. It is far from zero in every type, and it is no NaN, because a NaN would pass
// a program's own test of `fabs(a - b) > eps`.
constexpr uint32_t unwritten_word = 0xce5bce5b;

}  // namespace ladder::simulator
