#include "problem.hpp"

#include <algorithm>
#include <ladder/image.hpp>
#include <ladder/series_file.hpp>
#include <ladder/signal.hpp>

using namespace ladder;

namespace {

constexpr int picture_height = 480;

Sound series_of(const Case& chosen) {
  require_picture_name(chosen.output_file, false);
  const auto channel =
      chosen.has("--channel") ? std::optional<size_t>(chosen.integer("--channel")) : std::nullopt;
  if (!chosen.is_generated()) return load_series(chosen.input_file, channel, TableOptions::of(chosen));
  const size_t count = chosen.size.count();
  if (count > most_sound_samples)
    throw UsageError("--size " + chosen.size.text() + ": the limit is 2^28 samples");
  return {chosen.text("--signal") == "tune" ? generate_tune(count, chosen.seed)
                                            : generate_noise(count, chosen.seed)};
}

// The reference. It cuts the line at the columns' edges, in doubles, and shares no code with the rungs.
std::vector<Range> ranges_of(const std::vector<float>& samples, const Plot& plot) {
  std::vector<Range> ranges(plot.columns);
  const auto cover = [&](size_t begin, size_t end) {
    for (size_t column = begin; column < end; ++column) {
      const auto edge = [&](size_t which) {
        return std::lerp(plot.from, plot.to, static_cast<double>(which) / plot.columns);
      };
      const double left = edge(column), right = edge(column + 1);
      const auto height_at = [&](double place) {
        return std::lerp(samples[std::lround(std::floor(place))], samples[std::lround(std::ceil(place))],
                         place - std::floor(place));
      };
      auto [low, high] = std::minmax({height_at(left), height_at(right)});
      for (auto i = static_cast<size_t>(left) + 1; i <= static_cast<size_t>(right); ++i) {
        low = std::min<double>(low, samples[i]);
        high = std::max<double>(high, samples[i]);
      }
      ranges[column] = {static_cast<float>(low), static_cast<float>(high)};
    }
  };
  in_parallel(ranges.size(), cover, samples.size() / ranges.size());
  return ranges;
}

}  // namespace

Description Waveform::describe() {
  const auto narrow = [](size_t count, const char* width) { return Case{{count}, {{"--width", width}}}; };
  Option channel = Option::integer(
      "--channel", "The channel of a sound, or the column of a text file, numbered from 1", 1, 1, 1000000);
  channel.preset.clear();  // a text of several columns must be told which
  channel.needs_input = true;
  return {.name = "waveform",
          .title = "A line plot",
          .standard = {{{two_to_the(28)}}},
          .most_on_cpu = two_to_the(24),
          .awkward = {narrow(1, "1"),
                      narrow(1, "3"),
                      narrow(2, "5"),
                      narrow(7, "2"),
                      narrow(33, "32"),
                      narrow(257, "33"),
                      narrow(1031, "40"),
                      narrow(20011, "1"),
                      {{9001}, {{"--width", "7"}, {"--from", "2.5"}, {"--to", "8998.25"}}}},
          .footprint = {2 * sizeof(float), 2 * sizeof(float)},
          .options = TableOptions::added_to(
              {Option::integer("--width", "The width of the plot, in pixels", 1920, 1, 16384),
               Option::text("--from", "The sample at the plot's left edge, numbered from 0"),
               Option::text("--to", "The sample at the plot's right edge (default: the last)"), channel,
               Option::choice("--signal", "The generated sound", {"noise", "tune"})}),
          .input_help = "A sound, or a text file of numbers",
          .output_help = "Where to write the plot. The file's ending chooses PNG, JPEG, BMP or PNM.",
          .forecasts = false,
          .explained = {two_to_the(18)},
          .explained_settings = {{"--width", "32"}},
          .case_for_output =
              [](const Showing& showing) {
                return Case{{showing.is_live ? two_to_the(on_gpu ? 26 : 21) : 8 * sample_rate},
                            {{"--signal", "tune"}}};
              },
          .plays_on_cpu = "thread_per_column"};
}

Waveform::Waveform(const Case& chosen) {
  const Sound series = series_of(chosen);
  const std::vector<float>& samples = series.samples;
  const auto last = static_cast<double>(samples.size() - 1);
  const double from = chosen.has("--from") ? chosen.real("--from", 0, last) : 0;
  const int columns = static_cast<int>(chosen.integer("--width"));
  rate = series.rate;
  plot = {.count = samples.size(),
          .from = from,
          .to = chosen.has("--to") ? chosen.real("--to", from, last) : last,
          .columns = columns};
  plot.samples = buffers.input("samples", samples);
  plot.ranges = buffers.output<Range>("ranges", columns);
  staging = buffers.output<float>("staging", samples.size());
  host_plot = plot;
  host_plot.samples = buffers.host_twin(plot.samples);
  host_plot.ranges = buffers.host_twin(plot.ranges);
  expected_ = ranges_of(samples, plot);
  const auto [least, most] = std::ranges::minmax(samples);
  peak_ = std::max(-least, most);
}

Work Waveform::work() const {
  const auto samples = static_cast<size_t>(plot.to - plot.from) + 1;
  return {.bytes = samples * sizeof(float), .items = samples};
}

Facts Waveform::input() const {
  return {{"samples", static_cast<long long>(plot.count)}, {"columns", plot.columns}};
}

Range Waveform::shown() const {
  Range all;
  for (const Range range : download(plot.ranges, plot.columns)) all.add(range);
  return all;
}

Facts Waveform::answer() const {
  const Range all = shown();
  return {{"min", double{all.low}}, {"max", double{all.high}}};
}

// Only the values where the line crosses a column's edge are rounded. The place of a crossing is rounded too:
// by 2^-24 of a sample at the very end.
Mistake Waveform::find_mistake(Kind) const {
  const std::vector<Range> got = download(plot.ranges, plot.columns);
  const Tolerance tolerance{0x1p-20 * peak_ + 0x1p-126};
  for (size_t column = 0; column < got.size(); ++column) {
    for (const auto& [name, end] : {std::pair("low", &Range::low), {"high", &Range::high}}) {
      const double expected = expected_[column].*end, found = got[column].*end;
      if (!tolerance.allows(expected, found))
        return describe_difference(std::string("the ") + name + " of ranges", column, expected, found);
    }
  }
  return std::nullopt;
}

void Waveform::write_output(const std::string& path) const {
  const size_t count = plot.columns * picture_height;
  const DeviceMemory memory = allocate_device(count * sizeof(unsigned));
  auto* pixels = static_cast<unsigned*>(memory.get());
  draw(pixels, picture_height, shown(), {});
  save_image(path, image_of_words(download(pixels, count), plot.columns));
}
