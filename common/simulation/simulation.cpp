#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ladder/simulation.hpp>
#include <numbers>
#include <set>

namespace ladder {
namespace {

const Size& size_within_limits(const Case& chosen) {
  const Size& size = chosen.size;
  const auto refuse = [&](const char* limit) {
    throw UsageError(fmt::format("size {}: the limit is {}", size.text(), limit));
  };
  if (std::max(size.extents[0], size.extents[1]) > two_to_the(17)) refuse("2^17 cells each way");
  if (size.extents[2] > two_to_the(24)) refuse("2^24 steps");
  const bool may_be_long = on_gpu || is_predicted();
  if (size.count() > two_to_the(may_be_long ? 48 : 36))
    refuse(may_be_long ? "2^48 cell updates" : "2^36 cell updates, without a GPU");
  return size;
}

double largest_magnitude_in(const Patch& patch) {
  // This floor is for a fading sound, which ends in denormal floats with fewer digits.
  double largest = 1e-30;
  for (const std::vector<double>& plane : patch.planes) {
    for (const double value : plane) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

Mistake compare_plane(const std::string& name, size_t plane, const Patch& expected, const Patch& got,
                      Tolerance tolerance) {
  const auto [x, y] = std::pair(expected.x, expected.y);
  for (int row = y.margin; row < y.length - y.margin; ++row) {
    for (int column = x.margin; column < x.length - x.margin; ++column) {
      const size_t at = row * x.length + column;
      if (tolerance.allows(expected.planes[plane][at], got.planes[plane][at])) continue;
      return fmt::format("{} at x = {}, y = {}: expected {:.7g}, got {:.7g}", name, x.in_grid(column),
                         y.in_grid(row), expected.planes[plane][at], got.planes[plane][at]);
    }
  }
  return std::nullopt;
}

}  // namespace

Description Simulation::describe(const char* name, const char* title, size_t usual_steps, double state_bytes,
                                 Footprint other) {
  const auto footprint_of = [=](const Case& c) {
    const size_t cells = c.size.extents[0] * c.size.extents[1];
    constexpr int states = 4;  // the start, the end, the spare, and one that play() keeps
    return Footprint{states * state_bytes + other.device_bytes, state_bytes + other.host_bytes}.times(cells);
  };
  return {.name = name,
          .title = title,
          .most_on_cpu = two_to_the(30),
          .options = {Film::frames_option()},
          .output_help = Film::output_help,
          .score = Score::items("cell updates"),
          .naming = {[](const Case& c) { return c.size.text(); }, {"--frames"}},
          .footprint_of = footprint_of,
          .forecasts = false,
          .steps = {usual_steps, "WIDTHxHEIGHT"}};
}

Sweep Simulation::squares(size_t least_side, size_t most_side, size_t side_for_blocks, size_t steps) {
  Sweep sweep{.at_each_block = {{side_for_blocks, side_for_blocks, steps}}};
  for (size_t side = least_side; side <= most_side; side *= 2) sweep.sizes.push_back({{side, side, steps}});
  return sweep;
}

Simulation::Simulation(const Case& chosen, Traits traits)
    : width(static_cast<int>(size_within_limits(chosen).extents[0])),
      height(static_cast<int>(chosen.size.extents[1])),
      steps(std::min(static_cast<int>(chosen.size.extents[2]), traits.stretch)),
      planes_(std::move(traits.planes)),
      colors_(std::move(traits.colors)),
      all_steps_(static_cast<int>(chosen.size.extents[2])),
      film_(chosen, colors_, camera()) {}

Camera Simulation::camera() const {
  const float across = width, down = height, aspect = std::clamp(down / across, 0.25f, 1.0f);
  return {.target = {across / 2, -down / 2},
          .reach = std::max(across, down / aspect) / 2,
          .turn = 0,
          .tilt = std::numbers::pi_v<float> / 2,
          .aspect = aspect};
}

void Simulation::use_state(const void* start, const void* end, size_t bytes) {
  start_ = start;
  end_ = end;
  state_bytes_ = bytes;
}

Work Simulation::work_moving(double bytes_each_step) const {
  const size_t updates = cells() * steps;
  return {.bytes = static_cast<size_t>(std::ceil(bytes_each_step * static_cast<double>(updates))),
          .items = updates,
          .passes = static_cast<size_t>(steps)};
}

void Simulation::read(const void* state, Patch& patch) const {
  for (size_t plane = 0; plane < planes_.size(); ++plane) {
    for (int row = 0; row < patch.y.length; ++row) {
      const size_t first = (plane * height + patch.y.in_grid(row)) * width;
      const std::vector<float> line = download(static_cast<const float*>(state) + first, width);
      for (int column = 0; column < patch.x.length; ++column)
        patch.planes[plane][row * patch.x.length + column] = line[patch.x.in_grid(column)];
    }
  }
}

const std::vector<Patch>& Simulation::expected() const {
  if (!expected_.empty()) return expected_;
  expected_ = patches_to_check(width, height, steps, planes_.size());
  for (Patch& patch : expected_) {
    read(start_, patch);
    patch.largest = largest_magnitude_in(patch);
    solve(patch);
    patch.largest = std::max(patch.largest, largest_magnitude_in(patch));
  }
  return expected_;
}

double Simulation::allowed_error() const {
  return tolerance() * std::max(expected().front().largest, expected().back().largest);
}

Mistake Simulation::find_mistake(Kind) const {
  for (const Patch& patch : expected()) {
    Patch got = patch;
    read(end_, got);
    for (size_t plane = 0; plane < planes_.size(); ++plane) {
      if (Mistake mistake = compare_plane(planes_[plane], plane, patch, got, {tolerance() * patch.largest}))
        return mistake;
    }
  }
  return std::nullopt;
}

std::string Simulation::remarks() const {
  if (all_steps_ == steps) return "";
  return fmt::format("  Of the {} steps, the first {} and the last {} were checked{}.\n", all_steps_, steps,
                     steps, on_gpu ? ", and the last timed" : "");
}

void Simulation::advance(int count, const RunRung& run_rung) {
  const int stretch = std::exchange(steps, count);
  try {
    run_rung();
  } catch (...) {  // a rung may skip itself
    steps = stretch;
    throw;
  }
  steps = stretch;
  buffers.overwrite_input(start_, end_);
  first_step += count;
  expected_.clear();
}

bool Simulation::play(const RunRung& run_rung) {
  if (!must_play() || std::exchange(has_played_, true)) return false;
  const std::vector<size_t> moments = film_.moments(all_steps_);
  const size_t last_start = all_steps_ - steps;
  std::set<size_t> stops(moments.begin(), moments.end());
  stops.insert({last_start, static_cast<size_t>(all_steps_)});

  const DeviceMemory kept = allocate_device(state_bytes_);
  for (const size_t stop : stops) {
    if (stop > 0) advance(static_cast<int>(stop - first_step), run_rung);
    if (stop == last_start) check(cudaMemcpy(kept.get(), start_, state_bytes_, cudaMemcpyDeviceToDevice));
    if (std::binary_search(moments.begin(), moments.end(), stop))
      film_.shoot([&](const Canvas& canvas) { draw(canvas); });
  }
  buffers.overwrite_input(start_, kept.get());
  first_step = static_cast<long long>(last_start);
  return true;
}

void Simulation::write_output(const std::string& path) const { film_.save(path); }

}  // namespace ladder
