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
  std::vector<float> samples;  // a frame is one for each channel; full volume is 1
  int rate = sample_rate;      // frames in a second
  size_t channels = 1;
  bool is_deep = false;  // 16 bits would lose some of it

  size_t frames() const { return samples.size() / channels; }
  std::vector<float> channel(size_t index) const;
};

// Whatever libsndfile knows, told apart by content. Both throw UsageError. `channel` counts from 1, and keeps
// only that one.
Sound load_sound(const std::string& path);
Sound decode_sound(const std::string& path, std::string bytes, std::optional<size_t> channel = {});

bool is_named_wav(const std::string& path);

// In 16 bits; or in floats, if it is deep or passes full volume. Throws UsageError.
void save_wav(const std::string& path, const Sound& sound);

// Scaled so that its peak is just within 1. Silence stays silence.
std::vector<float> at_full_volume(std::vector<float> samples);

}  // namespace ladder
