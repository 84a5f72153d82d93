#include "history.hpp"

#include <fmt/format.h>

#include <bit>

namespace ladder::simulator::prediction {
namespace {

constexpr uint64_t most_effort_on_repeats = 30'000'000;

// These are what setting up costs.
constexpr uint64_t effort_of_sample = 500'000, effort_of_launch = 2000;

std::string arguments_of(const Launch& launch) {
  const Dim3 grid = launch.grid, block = launch.block;
  std::string key = fmt::format("{} {} {} {} {} {} {} ", grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                launch.dynamic_shared_bytes);
  return key.append(reinterpret_cast<const char*>(launch.parameters.data()), launch.parameters.size());
}

}  // namespace

// When an allowance is spent, only the 2nd, 4th, 8th launch and so on are sampled. `same` is the prediction
// for an earlier launch with the same shape and arguments, which can differ only if its data steers it.
bool History::must_sample(const Launch& launch, const Prediction* same) const {
  if (same && same->arrays.steering.empty()) return false;
  if (std::has_single_bit(launches_)) return true;
  if (same) return effort_on_repeats_ < most_effort_on_repeats;
  if (!last_ || last_->threads != launch.block.count()) return true;
  return static_cast<double>(effort_on_new_) < allowance_;
}

LaunchResult History::predict_launch(const Launch& launch, const Occupancy& occupancy, double allowance) {
  ++launches_;
  const auto found = by_arguments_.find(arguments_of(launch));
  const std::shared_ptr<const Prediction> same = found == by_arguments_.end() ? nullptr : found->second;
  if (must_sample(launch, same.get())) return sample(launch, occupancy, allowance);

  LaunchResult result{.prediction = same ? same : last_, .is_assumed = !same};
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
  (by_arguments_.contains(arguments_of(launch)) ? effort_on_repeats_ : effort_on_new_) +=
      sample.effort() + effort_of_sample;
  LaunchResult result{nullptr, sample.arrays(), sample.outcome,
                      sample.effort_per_block * static_cast<double>(launch.grid.count()), sample.is_whole};
  if (sample.outcome.fault) return result;
  result.prediction = std::make_shared<Prediction>(predict(launch, sample, occupancy, code_, card_));
  by_arguments_[arguments_of(launch)] = last_ = result.prediction;
  return result;
}

}  // namespace ladder::simulator::prediction
