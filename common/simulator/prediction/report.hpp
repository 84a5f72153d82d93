// What a program's run has predicted, for common/launcher/predict.
#pragma once

#include <ladder/simulator/tracing.hpp>
#include <memory>

#include "launch.hpp"

namespace ladder::simulator::prediction {

// Launches of one kernel that have the same shape, and take about the same time.
struct Group {
  std::string name, symbol;
  Dim3 grid, block;
  std::shared_ptr<const ptx::File> file;
  std::shared_ptr<const Prediction> prediction;  // of the first. If there is none, `obstacle` says why.
  std::string obstacle{};
  uint64_t launches = 0;
  double cycles = 0;  // of them all
  bool needs_missing_data = false, has_faulted = false;
};

// A lesson's rung, or a whole program.
struct Section {
  Labels labels;
  std::vector<Group> groups{};
  double nanoseconds = 0;  // of all its launches, copies and fills, one after another
  std::set<std::string> library_calls{};
  bool host_has_missing_data = false;

  bool needs_missing_data() const {
    return host_has_missing_data || std::ranges::any_of(groups, &Group::needs_missing_data);
  }
};

// What the launcher asks for.
struct Order {
  Card card;
  double effort;  // for running the blocks outside the samples
};

Order read_order(const std::string& path);
void write_report(const std::string& path, const std::vector<Section>& sections, const Card& card);

}  // namespace ladder::simulator::prediction
