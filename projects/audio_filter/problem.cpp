#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/signal.hpp>
#include <numeric>

#include "charts.hpp"

using namespace ladder;

namespace {

constexpr size_t usual_taps = 255;
constexpr double usual_lowpass = 1000, hamming_slope = 3.3;  // a slope's width, in units of rate / taps

const Case& within_limits(const Case& chosen) {
  const size_t frames = chosen.size.extents[0], taps = chosen.size.extents[1];
  if (taps % 2 == 0 || taps > SoundFilter::most_taps)
    throw UsageError(std::to_string(taps) + " taps: their number must be odd, and at most 4,095");
  if (frames > most_sound_samples)
    throw UsageError("--size " + chosen.size.text() + ": the limit is 2^28 samples");
  if (!chosen.output_file.empty() && !is_named_wav(chosen.output_file))
    throw UsageError(chosen.output_file + ": the output is a sound, so name it .wav");
  return chosen;
}

bool is_noise(const Case& chosen) { return chosen.is_generated() && chosen.text("--signal") == "noise"; }

Sound sound_of(const Case& chosen) {
  if (!chosen.is_generated()) return load_sound(chosen.input_file);
  const size_t frames = chosen.size.extents[0];
  return {is_noise(chosen) ? generate_noise(frames, chosen.seed) : generate_tune(frames, chosen.seed)};
}

// The band to pass, in hertz. If no option names one, noise gets no band, and any other input gets the usual
// low-pass.
std::optional<Band> band_of(const Case& chosen, int rate) {
  const double top = rate / 2.0;
  if (!chosen.has("--lowpass") && !chosen.has("--highpass"))
    return is_noise(chosen) ? std::nullopt : std::optional(Band{0, std::min(usual_lowpass, top / 2)});
  const auto hertz = [&](const std::string& option, double otherwise) {
    const double value = chosen.has(option) ? chosen.real(option, 0.001, HUGE_VAL) : otherwise;
    if (!chosen.has(option) || value < top) return value;
    throw UsageError(option + " " + chosen.text(option) + ": a sound of " + std::to_string(rate) +
                     " samples a second holds only frequencies below " + std::to_string((rate + 1) / 2) +
                     " Hz");
  };
  const Band band{hertz("--highpass", 0), hertz("--lowpass", top)};
  if (band.low >= band.high) throw UsageError("--highpass must be below --lowpass, or nothing would pass");
  return band;
}

// These taps are random because a sinc's outer taps are so small that a kernel could drop one and still pass.
std::vector<float> random_taps(size_t count, uint64_t seed) {
  std::vector<float> taps = generate_noise(count, ~seed);
  for (float& tap : taps) tap /= std::sqrt(static_cast<float>(count));
  return taps;
}

std::string remarks_on(Band band, int rate, size_t taps) {
  const auto whole = [](double hertz) { return std::to_string(std::lround(hertz)); };
  const double slope = hamming_slope * rate / static_cast<double>(taps);
  const bool is_blurred =
      slope > 2 * (band.low > 0 ? band.low : band.high) || slope > 2 * (band.high - band.low);
  return "  It passes " + whole(band.low) + " to " + whole(band.high) + " Hz, with slopes " + whole(slope) +
         " Hz wide" + (is_blurred ? ": too wide for that band, and more --taps narrow them.\n" : ".\n");
}

double sum_of_squares(const std::vector<float>& samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0,
                         [](double sum, double x) { return sum + x * x; });
}

Sweep sweep_of_taps() {
  Sweep sweep{.at_each_block = {{two_to_the(24), usual_taps}}, .times_against = "taps"};
  for (size_t taps = 15; taps <= SoundFilter::most_taps; taps = 2 * taps + 1)
    sweep.sizes.push_back({{on_gpu ? two_to_the(24) : two_to_the(14), taps}});
  return sweep;
}

}  // namespace

Description SoundFilter::describe() {
  const auto name_of = [](const Case& c) {
    return Size{c.size.extents[0]}.text() + "x" + std::to_string(c.size.extents[1]);
  };
  return {
      .name = "audio_filter",
      .title = "A filter for sound",
      .standard = {{{two_to_the(26), usual_taps}}},
      .most_on_cpu = two_to_the(30),
      .awkward = {{{1, 1}},
                  {{1, 3}},
                  {{2, 255}},
                  {{19, 19}},
                  {{21, 21}},
                  {{257, 39}},
                  {{1023, 41}},
                  {{2561, 5}},
                  {{3, most_taps}}},
      .options =
          {Option::text("--lowpass",
                        "Keep the frequencies below this many Hz (default 1000, but see --signal)"),
           Option::text("--highpass", "Keep the frequencies above this many Hz"),
           Option::choice(
               "--signal",
               "The generated sound. For noise, the filter is random unless you give --lowpass or --highpass",
               {"noise", "tune"})},
      .input_help = "A sound file: WAV, FLAC, Ogg, AIFF, or another format that libsndfile reads",
      .output_help = "Where to write the filtered sound, as a .wav file",
      .score = Score::items("tap products"),
      .naming = {name_of},
      // cuFFT's copies take most of the memory.
      .footprint_of =
          [](const Case& c) {
            return Footprint{7 * sizeof(float), 4 * sizeof(float)}.times(c.size.extents[0]);
          },
      .forecasts = false,  // the trial would not have the file's rate
      .explained = {5120, usual_taps},
      .sweep = sweep_of_taps(),
      .steps = {usual_taps, "SAMPLES", "taps"},
      .case_for_output =
          [](const std::string&) {
            return Case{{4 * sample_rate, usual_taps}, {{"--signal", "tune"}}};
          },
      .is_arithmetic = true};
}

SoundFilter::SoundFilter(const Case& chosen)
    : sound_(sound_of(within_limits(chosen))), is_charted_(!is_noise(chosen)) {
  const size_t count = chosen.size.extents[1], frames = sound_.frames(), pitch = (frames + 3) / 4 * 4;
  const std::optional<Band> band = band_of(chosen, sound_.rate);
  const std::vector<float> taps =
      band ? windowed_sinc({band->low / sound_.rate, band->high / sound_.rate}, count)
           : random_taps(count, chosen.seed);
  if (band) remarks_ = remarks_on(*band, sound_.rate, count);
  if (!on_gpu && sound_.samples.size() * count > two_to_the(36))
    throw UsageError("without a GPU the limit is 2^36 samples times taps");

  const auto sample_at = [&](size_t i) {  // the padding is loud, so that a kernel which reads it is wrong
    return i % pitch < frames ? sound_.samples[i % pitch * sound_.channels + i / pitch] : 1000;
  };
  fir = {.in = buffers.input<float>("in", pitch * sound_.channels, sample_at),
         .taps = buffers.input("taps", taps),
         .out = buffers.output<float>("out", pitch * sound_.channels),
         .frames = static_cast<int>(frames),
         .channels = static_cast<int>(sound_.channels),
         .tap_count = static_cast<int>(count),
         .pitch = pitch};
  for (size_t channel = 0; channel < sound_.channels; ++channel)
    expected_.push_back(filtered(sound_.channel(channel), taps));
  const auto [least, most] = std::ranges::minmax(sound_.samples);
  loudest_sum_ = 0;
  for (const double tap : taps) loudest_sum_ += std::abs(tap) * std::max(-least, most);
}

std::vector<float> SoundFilter::result(size_t channel) const {
  return download(fir.out + channel * fir.pitch, fir.frames);
}

Work SoundFilter::work() const {
  const size_t samples = sound_.samples.size(), products = samples * fir.tap_count;
  return {.bytes = 2 * sizeof(float) * samples, .flops = 2 * products, .items = products};
}

Facts SoundFilter::input() const {
  return {{"rate", sound_.rate},
          {"channels", fir.channels},
          {"frames", fir.frames},
          {"rms", std::sqrt(sum_of_squares(sound_.samples) / static_cast<double>(sound_.samples.size()))},
          {"taps", fir.tap_count}};
}

Facts SoundFilter::answer() const {
  double squares = 0;
  for (size_t channel = 0; channel < sound_.channels; ++channel) squares += sum_of_squares(result(channel));
  return {{"rms", std::sqrt(squares / static_cast<double>(sound_.samples.size()))}};
}

// Rounding errors add up as a random walk does. The library's FFT has errors that do not shrink with fewer
// taps.
Mistake SoundFilter::find_mistake(Kind kind) const {
  const double roundings = 4 * std::sqrt(fir.tap_count) + (kind == Kind::library ? 64 : 2);
  for (size_t channel = 0; channel < sound_.channels; ++channel) {
    const std::string name =
        sound_.channels == 1 ? "out" : "channel " + std::to_string(channel + 1) + " of out";
    const auto expected_at = [&](size_t i) { return expected_[channel][i]; };
    if (Mistake mistake = compare(name, fir.out + channel * fir.pitch, fir.frames, expected_at,
                                  {roundings * (0x1p-24 * loudest_sum_ + 0x1p-126)}))
      return mistake;
  }
  return std::nullopt;
}

std::vector<Baseline> SoundFilter::baselines() { return {cufft_fir(fir)}; }

std::vector<Panel> SoundFilter::panels() const {
  return is_charted_ ? before_and_after(sound_.channel(0), result(0), sound_.rate) : std::vector<Panel>();
}

void SoundFilter::write_output(const std::string& path) const {
  Sound out = sound_;
  for (size_t channel = 0; channel < out.channels; ++channel) {
    const std::vector<float> own = result(channel);
    for (size_t frame = 0; frame < own.size(); ++frame)
      out.samples[frame * out.channels + channel] = own[frame];
  }
  save_wav(path, out);
}
