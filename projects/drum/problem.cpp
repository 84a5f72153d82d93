#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/sound.hpp>

using namespace ladder;

namespace {

constexpr int most_samples = sample_rate;                  // in one run of a rung
constexpr size_t most_reference_updates = two_to_the(32);  // a few seconds on one core

Case without_sound_file(Case chosen) {
  if (is_named_wav(chosen.output_file)) chosen.output_file.clear();
  return chosen;
}

int stretch_for(const Case& chosen) {
  // A reed magnifies roundings, so a pipe cannot be compared with the reference for long.
  if (!on_gpu || chosen.text("--scene") == "pipe") return 40;
  const size_t cells = chosen.size.extents[0] * chosen.size.extents[1];
  return std::min<size_t>(most_samples, most_reference_updates / cells);
}

Case case_to_show(const Showing& showing) {
  const bool is_pipe = showing.has("--scene", "pipe");
  const size_t scale = is_named_wav(showing.path) || (showing.is_live && !on_gpu) ? 1 : 2;
  const size_t steps = is_named_wav(showing.path) ? sample_rate : is_pipe ? 1600 : 320;
  return {is_pipe ? Size{64 * scale, 32 * scale, steps} : Size{64 * scale, 64 * scale, steps}};
}

}  // namespace

Description Drum::describe() {
  const Settings pipe{{"--scene", "pipe"}};
  Description drum =
      Simulation::describe("drum", "A drum", sample_rate, 2 * sizeof(float), {sizeof(Spot), sizeof(Spot)});
  drum.sweep = squares(32, 1024, 256, 4000);
  drum.standard = {{on_gpu ? Size{256, 256, sample_rate} : Size{256, 256, 40}}};
  drum.awkward = {{{5, 5, 1}},
                  {{6, 7, 2}},
                  {{33, 31, 3}, {{"--strike", "0,0"}}},
                  {{47, 23, 16}, {{"--pitch", "900"}}},
                  {{9, 9, 601}, {{"--pitch", "2000"}}},
                  {{32, 17, 39}, pipe},
                  {{37, 33, 90}, pipe}};
  drum.options.insert(
      drum.options.end(),
      {Option::choice("--scene", "The instrument: a round drum skin, or a pipe with a reed",
                      {"drum", "pipe"}),
       Option::text("--strike",
                    "Where the drum is struck, as X,Y in radii from its middle (default 0.4,0.1)"),
       Option::text("--pitch",
                    "The drum's lowest frequency in Hz (default 147, or as high as the grid allows)")});
  drum.output_help = "Where to write the sound (.wav), the last frame (.png) or an animation (.gif)";
  drum.explained = {64, 64, 16};
  drum.explained_settings = {{"--pitch", "300"}};
  drum.plays_on_cpu = "graph";
  drum.has_ceiling = false;  // The grid stays in the caches, and each step waits for the one before.
  drum.case_for_output = case_to_show;
  return drum;
}

Drum::Drum(const Case& chosen) : Drum(chosen, instrument_for(chosen)) {}

Drum::Drum(const Case& chosen, Instrument made)
    : SimulationOf(without_sound_file(chosen),
                   {{"the displacement", "the velocity"}, ColorMap::tides(), stretch_for(chosen)}),
      instrument(std::move(made)),
      listens(is_named_wav(chosen.output_file)) {
  start_with(2 * cells(), [&](size_t i) { return i < cells() ? 0 : instrument.velocities[i - cells()]; });
  body = {width, width * height, buffers.input("spots", instrument.spots), instrument.medium,
          instrument.microphone};
  samples = buffers.output<float>("samples", most_samples);
  counter = buffers.output<int>("counter", 1);
}

Work Drum::work() const { return work_moving(2 * 2 * sizeof(float)); }

Facts Drum::input() const { return {{"width", width}, {"height", height}, {"pitch", instrument.pitch}}; }

Facts Drum::answer() const {
  double squares = 0;
  for (const double sample : download(samples, steps)) squares += sample * sample;
  return {{"step", first_step + steps}, {"rms", std::sqrt(squares / steps)}};
}

// Rounding errors have no bias, and the waves do not amplify them, so they add up as a random walk does.
double Drum::tolerance() const { return 0x1p-20 * std::sqrt(steps + 16.0); }

Mistake Drum::find_mistake(Kind kind) const {
  if (Mistake mistake = SimulationOf::find_mistake(kind)) return mistake;
  return compare("samples", samples, steps, [&](size_t i) { return expected_samples_[i]; },
                 {allowed_error()});
}

void Drum::solve(Patch& patch) const {
  const Medium medium = instrument.medium;
  std::vector<double>&u = patch.planes[0], &v = patch.planes[1], tension(u.size());
  expected_samples_.clear();
  for (int step = 0; step < steps; ++step) {
    for (size_t i = 0; i < u.size(); ++i) tension[i] = u[i] + medium.viscosity * v[i];
    for (size_t i = 0; i < u.size(); ++i) {
      const Spot spot = instrument.spots[i];
      if (spot.role == Role::still) continue;
      const double around = tension[i - 1] + tension[i + 1] + tension[i - width] + tension[i + width];
      const double drop = medium.breath - v[i];
      v[i] = spot.keep * v[i] + medium.courant_squared * (around - spot.neighbours * tension[i]);
      if (spot.role == Role::reed && drop < 1)
        v[i] += medium.reed_flow * (1 - drop) * drop / std::sqrt(std::abs(drop) + smooth_drop);
      u[i] += v[i];
    }
    expected_samples_.push_back(v[instrument.microphone]);
  }
}

void Drum::advance(int count, const RunRung& run_rung) {
  // In the simulator, a block that takes seconds counts as endless.
  const int at_once = on_gpu ? most_samples : std::min<int>(most_samples, two_to_the(22) / cells());
  for (int left = count; left > 0; left -= at_once) {
    Simulation::advance(std::min(left, at_once), run_rung);
    const std::vector<float> heard = download(samples, listens ? std::min(left, at_once) : 0);
    sound.insert(sound.end(), heard.begin(), heard.end());
  }
}

void Drum::write_output(const std::string& path) const {
  if (is_named_wav(path)) return save_wav(path, {at_full_volume(sound)});
  Simulation::write_output(path);
}
