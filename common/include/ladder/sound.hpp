// Sound in memory and in WAV files.
#pragma once

#include <string>
#include <vector>

namespace ladder {

constexpr int sample_rate = 44100;

// Scaled so that its peak is just within 1. Silence stays silence.
std::vector<float> at_full_volume(std::vector<float> samples);

// One channel of 16 bits, from samples within ±1. Throws UsageError.
void save_wav(const std::string& path, const std::vector<float>& samples);

}  // namespace ladder
