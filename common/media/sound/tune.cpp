#include <cmath>
#include <ladder/parallel.hpp>
#include <ladder/random.hpp>
#include <ladder/signal.hpp>
#include <ladder/sound.hpp>
#include <numbers>

namespace ladder {
namespace {

constexpr size_t beat = sample_rate / 3;
constexpr float turn = 2 * std::numbers::pi_v<float>, beat_seconds = 1.0f / 3;

// It dies away within its beat, so that the next begins with no click.
float pluck(float seconds, int semitones) {
  const float phase = turn * 147 * std::exp2(static_cast<float>(semitones) / 12) * seconds;
  const float left = 1 - seconds / beat_seconds;
  return std::min(200 * seconds, left * left) * (std::sin(phase) + 0.4f * std::sin(2 * phase));
}

float chirp(float seconds) {
  const float since = seconds - 0.15f, length = 0.12f;
  if (since < 0 || since > length) return 0;
  return std::sin(turn / 2 * since / length) * std::sin(turn * (3500 + 15000 * since) * since);
}

}  // namespace

std::vector<float> generate_noise(size_t count, uint64_t seed) {
  std::vector<float> noise(count);
  in_parallel(count, [&, random = Random(seed)](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) noise[i] = random.signed_unit(i);
  });
  return noise;
}

std::vector<float> generate_tune(size_t count, uint64_t seed) {
  constexpr int scale[] = {0, 2, 4, 7, 9, 12};
  const Random hiss(seed), score(seed, 1);
  std::vector<float> tune(count);
  in_parallel(count, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const uint64_t lot = score.bits(i / beat);
      const float seconds = static_cast<float>(i % beat) / sample_rate;
      const float swell = 0.35f + 0.15f * std::sin(static_cast<float>(i / beat % 440) / 7);
      tune[i] = swell * pluck(seconds, scale[lot % 6]) + (lot >> 63 ? 0.25f * chirp(seconds) : 0) +
                0.03f * hiss.signed_unit(i);
    }
  });
  return tune;
}

}  // namespace ladder
