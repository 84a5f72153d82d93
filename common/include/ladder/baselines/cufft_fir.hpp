#pragma once

#include <ladder/problem.hpp>

namespace ladder {

// A FIR filter's arrays, all on the device. Each channel has `frames` samples, and channels begin `pitch`
// apart. The number of taps is odd.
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
constexpr MissingLibrary cufft_fir = without_library("cufft");
#endif

}  // namespace ladder
