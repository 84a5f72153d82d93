#pragma once

#include <ladder/problem.hpp>

namespace ladder {

// Channels of `frames` samples, which begin `pitch` apart, and an odd number of taps. All are on the device.
struct Fir {
  const float *in, *taps;
  float* out;
  int frames, channels, tap_count;
  size_t pitch;
};

#ifdef LADDER_WITH_CUFFT
// Overlap-save: pieces of the sound are transformed, multiplied by the taps' transform, and turned back.
Baseline cufft_fir(const Fir& fir);
#else
constexpr auto cufft_fir = without_library("cufft");
#endif

}  // namespace ladder
