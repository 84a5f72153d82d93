#include <algorithm>
#include <cmath>
#include <ladder/parallel.hpp>
#include <ladder/signal.hpp>
#include <numbers>
#include <numeric>

namespace ladder {
namespace {

// Scaled so that a constant comes through unchanged.
std::vector<double> low_pass(double cutoff, size_t count) {
  using std::numbers::pi;
  std::vector<double> taps(count);
  if (cutoff == 0) return taps;
  const auto half = static_cast<double>(count - 1) / 2;
  for (size_t i = 0; i < count; ++i) {
    const double n = static_cast<double>(i) - half;
    taps[i] = n == 0 ? 2 * cutoff
                     : std::sin(2 * pi * cutoff * n) / (pi * n) * (0.54 + 0.46 * std::cos(pi * n / half));
  }
  const double gain = std::reduce(taps.begin(), taps.end());
  for (double& tap : taps) tap /= gain;
  return taps;
}

}  // namespace

std::vector<float> windowed_sinc(Band band, size_t count) {
  const std::vector<double> kept = low_pass(band.high, count), removed = low_pass(band.low, count);
  std::vector<float> taps(count);
  std::ranges::transform(kept, removed, taps.begin(), std::minus());
  return taps;
}

// A stretch of sums takes each tap in turn, which lets the compiler use vector instructions.
std::vector<float> filtered(const std::vector<float>& samples, const std::vector<float>& taps) {
  constexpr size_t stretch = 512;
  const size_t half = taps.size() / 2;
  std::vector<float> out(samples.size());
  const auto filter_stretches = [&](size_t begin, size_t end) {
    std::vector<double> near(stretch + taps.size());
    for (size_t first = begin * stretch; first < end * stretch; first += stretch) {
      for (size_t i = 0; i < near.size(); ++i)
        near[i] = first + i >= half && first + i - half < samples.size() ? samples[first + i - half] : 0;
      double sums[stretch] = {};
      for (size_t tap = 0; tap < taps.size(); ++tap) {
        for (size_t i = 0; i < stretch; ++i) sums[i] += taps[tap] * near[tap + i];
      }
      std::copy_n(sums, std::min(stretch, out.size() - first), &out[first]);
    }
  };
  in_parallel((out.size() + stretch - 1) / stretch, filter_stretches, stretch * taps.size());
  return out;
}

}  // namespace ladder
