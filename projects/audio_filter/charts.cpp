#include "charts.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace {

constexpr size_t most_columns = 700, window = 1024, most_windows = 64;

// A line that zigzags between each column's least and greatest sample.
std::vector<double> outline_of(const std::vector<float>& samples) {
  const size_t columns = std::min(most_columns, samples.size());
  std::vector<double> outline;
  for (size_t column = 0; column < columns; ++column) {
    const auto start_of = [&](size_t which) { return samples.data() + which * samples.size() / columns; };
    const auto [least, most] = std::minmax_element(start_of(column), start_of(column + 1));
    outline.insert(outline.end(), {*least, *most});
  }
  return outline;
}

// The mean power of some stretches, each faded in and out. A sine at full volume is 0 dB.
std::vector<double> spectrum_of(const std::vector<float>& samples) {
  std::vector<std::complex<double>> turns(window);
  for (size_t i = 0; i < window; ++i)
    turns[i] = std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(i) / window);
  const size_t windows = std::clamp<size_t>(samples.size() / window, 1, most_windows);
  std::vector<double> levels(window / 2 + 1);
  for (size_t bin = 0; bin < levels.size(); ++bin) {
    double power = 0;
    for (size_t stretch = 0; stretch < windows; ++stretch) {
      const size_t first = stretch * samples.size() / windows;
      std::complex<double> sum;
      for (size_t i = 0; i < std::min(window, samples.size()); ++i)
        sum += samples[first + i] * (1 - turns[i].real()) * turns[i * bin % window];
      power += std::norm(sum * (2.0 / window));
    }
    levels[bin] = 10 * std::log10(std::max(power / static_cast<double>(windows), 1e-14));
  }
  return levels;
}

ladder::Panel panel_of(const char* x_label, double last_x, const char* y_label,
                       const std::vector<double>& before, const std::vector<double>& after) {
  std::vector<double> x(before.size());
  for (size_t i = 0; i < x.size(); ++i)
    x[i] = last_x * static_cast<double>(i) / static_cast<double>(x.size() - 1);
  return {x_label, y_label, x, {{"before", before}, {"after", after}}};
}

}  // namespace

std::vector<ladder::Panel> before_and_after(const std::vector<float>& before, const std::vector<float>& after,
                                            int rate) {
  const double seconds = static_cast<double>(before.size()) / rate;
  return {panel_of("seconds", seconds, "sample", outline_of(before), outline_of(after)),
          panel_of("Hz", rate / 2.0, "dB of full volume", spectrum_of(before), spectrum_of(after))};
}
