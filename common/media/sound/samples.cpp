// What is done to a sound in memory.
#include <algorithm>
#include <cmath>
#include <ladder/sound.hpp>

namespace ladder {

std::vector<float> Sound::channel(size_t index) const {
  std::vector<float> own(frames());
  for (size_t frame = 0; frame < own.size(); ++frame) own[frame] = samples[frame * channels + index];
  return own;
}

std::vector<float> at_full_volume(std::vector<float> samples) {
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  for (float& sample : samples) sample = peak > 0 ? 0.9f * (sample / peak) : 0;
  return samples;
}

}  // namespace ladder
