// What is predicted for a lesson's rung, or for a whole program.
#pragma once

#include <ladder/simulator/tracing.hpp>
#include <memory>

#include "analysis/critical_path.hpp"
#include "launch.hpp"
#include "missing_data.hpp"

namespace ladder::simulator::prediction {

// Launches of one kernel that have the same shape, and take about the same time.
struct Group {
  std::string name, symbol;
  Dim3 grid{}, block{};
  std::shared_ptr<const ptx::File> file{};
  std::shared_ptr<const Prediction> prediction{};  // of the first. If there is none, `obstacle` says why.
  std::string obstacle{};
  uint64_t launches = 1, assumed_launches = 0;  // see LaunchResult::is_assumed
  double cycles = 0;                            // of them all
  bool needs_missing_data = false, has_faulted = false;
};

struct Section {
  Labels labels;
  std::vector<Group> groups{};
  std::set<std::string> library_calls{};
  MissingData missing_data{};

  // The launches, copies and fills follow each other, as they would between two events in one stream.
  double nanoseconds = 0;
  Arrays in_l2{};

  // These tell whether the time rests on something that the model leaves out.
  analysis::CriticalPath critical_path{};
  double bytes_over_bus = 0, pageable_bytes = 0;
  bool uses_managed_memory = false;
  std::string unmodelled() const;  // in words, or empty

  // The group has one launch. Its prediction may have been made for another number of blocks.
  void add_launch(Group launch, bool is_from_graph, const Card& card);
  void add_transfer(const Work& work, bool is_copy, const Card& card);

  bool needs_missing_data() const {
    return missing_data.has_reached_host() || std::ranges::any_of(groups, &Group::needs_missing_data);
  }
};

}  // namespace ladder::simulator::prediction
