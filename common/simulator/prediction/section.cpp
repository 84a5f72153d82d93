#include "section.hpp"

#include <cmath>

namespace ladder::simulator::prediction {
namespace {

constexpr double same_time_within = 1.15;
constexpr size_t most_groups_per_kernel = 64;

// Past the limit, a launch joins the group that is nearest in time, whatever its shape.
Group* group_for(const Group& launch, std::vector<Group>& groups, const Card& card) {
  Group* nearest = nullptr;
  double least_ratio = INFINITY;
  size_t count = 0;
  for (Group& group : groups) {
    if (group.symbol != launch.symbol || group.obstacle != launch.obstacle) continue;
    if (!group.prediction) return &group;
    const double mean = group.cycles / static_cast<double>(group.launches),
                 fixed = card.launch_ns * card.clock_ghz;
    const double ratio = (std::max(mean, launch.cycles) + fixed) / (std::min(mean, launch.cycles) + fixed);
    if (ratio <= same_time_within && group.grid == launch.grid && group.block == launch.block) return &group;
    if (ratio < least_ratio) {
      nearest = &group;
      least_ratio = ratio;
    }
    ++count;
  }
  return count >= most_groups_per_kernel ? nearest : nullptr;
}

// The host is ahead of the GPU at first, since it has queued work during the flush.
void add_time(double& total, double nanoseconds, bool is_from_graph, const Card& card) {
  const double least = is_from_graph || total < card.launch_call_ns ? 0 : card.launch_call_ns;
  total += total == 0 ? nanoseconds + card.launch_ns : std::max(nanoseconds + card.launch_gap_ns, least);
}

}  // namespace

void Section::add_launch(Group launch, bool is_from_graph, const Card& card) {
  if (launch.prediction) {
    const Prediction& prediction = *launch.prediction;
    const auto waves_of = [&](uint64_t blocks) {
      return std::max(1.0, static_cast<double>(blocks) / (card.sms * prediction.occupancy.blocks));
    };
    const double growth = waves_of(launch.grid.count()) / waves_of(prediction.blocks);
    launch.cycles = growth * prediction.timing.cycles;
    const double cycles =
        overlap(prediction.arrays.read, in_l2) ? growth * prediction.warm_cycles : launch.cycles;
    add_time(nanoseconds, cycles / card.clock_ghz, is_from_graph, card);
    in_l2 = prediction.arrays.read;
    in_l2.insert(prediction.arrays.written.begin(), prediction.arrays.written.end());
    uses_managed_memory |= std::ranges::count(in_l2, MemoryKind::managed, &Allocation::kind) > 0;
  }
  Group* const group = group_for(launch, groups, card);
  if (!group) return groups.push_back(std::move(launch));
  ++group->launches;
  group->assumed_launches += launch.assumed_launches;
  group->cycles += launch.cycles;
  group->needs_missing_data |= launch.needs_missing_data;
}

// After a copy to or from the host, the GPU waits for the host's next call.
void Section::add_transfer(const Work& work, bool is_copy, const Card& card) {
  double bytes = 0;
  int sides_on_device = 0;
  for (const std::vector<Range>* ranges : {&work.reads, &work.writes}) {
    for (const Range& range : *ranges) {
      if (!is_on_device(range)) continue;
      bytes += static_cast<double>(range.bytes);
      ++sides_on_device;
    }
  }
  const double over_bus = bytes / card.pcie_gbps + card.launch_ns + card.launch_call_ns;
  const double in_dram = bytes / (card.dram_gbps * (is_copy ? card.dram_copy_share : card.dram_read_share));
  add_time(nanoseconds, is_copy && sides_on_device < 2 ? over_bus : in_dram, false, card);
  if (is_copy && sides_on_device < 2) bytes_over_bus += bytes;
  if (is_copy && (work.reads.empty() || work.writes.empty())) pageable_bytes += bytes;  // It has no range.
}

std::string Section::unmodelled() const {
  constexpr double notable_bytes = 1 << 20;
  if (uses_managed_memory) return "the migration of managed memory is not counted";
  if (pageable_bytes > notable_bytes) return "pageable memory is counted as pinned";
  if (bytes_over_bus > notable_bytes && critical_path.length() < critical_path.operations())
    return "its streams overlap, but their times are added up";
  return "";
}

}  // namespace ladder::simulator::prediction
