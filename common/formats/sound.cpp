#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ladder/files.hpp>
#include <ladder/sound.hpp>

namespace ladder {

std::vector<float> at_full_volume(std::vector<float> samples) {
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  for (float& sample : samples) sample = peak > 0 ? 0.9f * (sample / peak) : 0;
  return samples;
}

void save_wav(const std::string& path, const std::vector<float>& samples) {
  std::string file;
  const auto put = [&](int bytes, uint32_t value) {  // the least significant first
    for (int i = 0; i < bytes; ++i) file.push_back(static_cast<char>(value >> 8 * i));
  };
  constexpr uint32_t format_bytes = 16, plain_integers = 1, channels = 1, sample_bytes = 2;
  const uint32_t data_bytes = sample_bytes * samples.size();
  file += "RIFF";
  put(4, 20 + format_bytes + data_bytes);
  file += "WAVEfmt ";
  put(4, format_bytes);
  put(2, plain_integers);
  put(2, channels);
  put(4, sample_rate);
  put(4, sample_rate * sample_bytes);
  put(2, sample_bytes);
  put(2, 8 * sample_bytes);
  file += "data";
  put(4, data_bytes);
  for (const float sample : samples) put(sample_bytes, std::lround(INT16_MAX * sample));
  write_file(path, file);
}

}  // namespace ladder
