// Sound in memory and in files.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

constexpr int sample_rate = 44100;  // of the sounds that the course makes
constexpr size_t most_sound_samples = size_t{1} << 28, most_sound_file_bytes = size_t{4} << 30;

struct Sound {
  std::vector<float> samples;  // A frame has one sample for each channel. Full volume is 1.
  int rate = sample_rate;      // frames in a second
  size_t channels = 1;
  bool is_deep = false;  // The samples need more than 16 bits.

  size_t frames() const { return samples.size() / channels; }
  std::vector<float> channel(size_t index) const;
};

// Both read any format that libsndfile knows, detected from the content, and throw UsageError. `channel`
// counts from 1, and keeps only that channel.
Sound load_sound(const std::string& path);
Sound decode_sound(const std::string& path, std::string bytes, std::optional<size_t> channel = {});

bool is_named_wav(const std::string& path);

// Saves 16-bit samples, or floats if the sound is_deep or exceeds full volume. Throws UsageError.
void save_wav(const std::string& path, const Sound& sound);

// Scales the samples so that their peak is just within 1. Silence stays silence.
std::vector<float> at_full_volume(std::vector<float> samples);

}  // namespace ladder
