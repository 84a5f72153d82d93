#include "history.hpp"

#include <fmt/format.h>

#include <bit>

namespace ladder::simulator::prediction {
namespace {

// After so much, a kernel is sampled only at its 2nd, 4th, 8th launch and so on. The others are like the
// last.
constexpr uint64_t most_sampling_effort = 40'000'000;

// These are what setting up costs.
constexpr uint64_t effort_of_sample = 500'000, effort_of_launch = 2000;

std::string arguments_of(const Launch& launch) {
  const Dim3 grid = launch.grid, block = launch.block;
  std::string key = fmt::format("{} {} {} {} {} {} {} ", grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                launch.dynamic_shared_bytes);
  return key.append(reinterpret_cast<const char*>(launch.parameters.data()), launch.parameters.size());
}

}  // namespace

LaunchResult History::predict_launch(const Launch& launch, const Occupancy& occupancy, double allowance) {
  const auto same = by_arguments_.find(arguments_of(launch));
  const bool is_known = same != by_arguments_.end();
  const bool is_due = std::has_single_bit(++launches_) || sampling_effort_ < most_sampling_effort;
  const bool cannot_differ = is_known && same->second->arrays.steering.empty();
  const bool is_like_last = last_ && last_->threads == launch.block.count();
  if (!(is_known || is_like_last) || (is_due && !cannot_differ)) return sample(launch, occupancy, allowance);

  LaunchResult result{is_known ? same->second : last_};
  result.arrays = result.prediction->arrays;
  result.effort =
      result.prediction->effort_per_block * static_cast<double>(launch.grid.count()) + effort_of_launch;
  result.is_whole = result.effort <= allowance;
  if (result.is_whole) result.outcome = run_grid(launch);
  return result;
}

LaunchResult History::sample(const Launch& launch, const Occupancy& occupancy, double allowance) {
  const unsigned resident = resident_blocks(launch, occupancy, card_);
  const uint64_t wave = std::min(resident * static_cast<uint64_t>(card_.sms), launch.grid.count());
  const Sample sample(launch, code_, resident, wave, allowance);
  sampling_effort_ += sample.effort() + effort_of_sample;
  LaunchResult result{nullptr, sample.arrays(), sample.outcome,
                      sample.effort_per_block * static_cast<double>(launch.grid.count()), sample.is_whole};
  if (sample.outcome.fault) return result;
  result.prediction = std::make_shared<Prediction>(predict(launch, sample, occupancy, code_, card_));
  by_arguments_[arguments_of(launch)] = last_ = result.prediction;
  return result;
}

}  // namespace ladder::simulator::prediction
