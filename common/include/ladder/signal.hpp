// Designing and applying a sound's filter on the host, and a tune to try it on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ladder {

// The frequencies that pass, in cycles for each sample. A half is the highest that there is.
struct Band {
  double low = 0, high = 0.5;
};

// The perfect filter for that band, cut to an odd number of taps by a Hamming window.
std::vector<float> windowed_sinc(Band band, size_t taps);

// Each sample becomes the sum of those round it times the taps, in doubles. Past the ends is silence.
std::vector<float> filtered(const std::vector<float>& samples, const std::vector<float>& taps);

// From -1 to 1.
std::vector<float> generate_noise(size_t count, uint64_t seed);

// Plucked notes under 700 Hz, a bird's chirps over 3 kHz, and some hiss. It goes on for as long as is asked.
std::vector<float> generate_tune(size_t count, uint64_t seed);

}  // namespace ladder
