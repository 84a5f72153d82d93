// Designing and applying a sound's filter on the host, and a tune to try it on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ladder {

// The passband, in cycles per sample. The highest possible frequency (Nyquist) is 0.5.
struct Band {
  double low = 0, high = 0.5;
};

// Returns the ideal filter for `band`, cut to an odd number of taps by a Hamming window.
std::vector<float> windowed_sinc(Band band, size_t taps);

// Applies the FIR filter `taps`, centred on each sample and summing in doubles. Samples past the ends are 0.
std::vector<float> filtered(const std::vector<float>& samples, const std::vector<float>& taps);

// Returns noise from -1 to 1.
std::vector<float> generate_noise(size_t count, uint64_t seed);

// Returns `count` samples of plucked notes under 700 Hz, a bird's chirps over 3 kHz, and some hiss.
std::vector<float> generate_tune(size_t count, uint64_t seed);

}  // namespace ladder
