#include "report.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "analysis/replace_file.hpp"

namespace ladder::simulator::prediction {

// NOLINTNEXTLINE(misc-use-internal-linkage): the library finds these functions by their argument's namespace
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(
    Card, architecture, sms, clock_ghz, threads_per_sm, blocks_per_sm, shared_kib_per_sm,
    reserved_kib_per_block, launch_ns, launch_gap_ns, launch_call_ns, block_start_ns, block_latency,
    warp_start_interval, fp32_interval, integer_interval, fp64_interval, sfu_interval, arithmetic_latency,
    fp64_latency, sfu_latency, branch_latency, barrier_latency, barrier_interval, shuffle_latency,
    fence_latency, mma_latency, mma_products_per_cycle, wgmma_products_per_cycle, shared_latency,
    shared_interval, shared_swap_latency, shared_swap_interval, constant_interval, l1_latency, l1_interval,
    l2_line_interval, l2_read_interval, l2_write_interval, l2_atomic_interval, l2_latency, l2_mib,
    l2_useful_share, l2_dirty_share, same_address_ns, same_address_float_ns, dram_gbps, dram_read_share,
    dram_copy_share, dram_random_bytes, dram_latency, dram_spread, dram_queueing, pcie_gbps, instructions,
    depth, uses_fast_math)

namespace {

using nlohmann::json;

// These are in the order of the enumerators.
constexpr const char* kind_names[] = {"arithmetic", "routine", "load",  "store",  "atomic", "shuffle",
                                      "branch",     "barrier", "fence", "commit", "wait"};
constexpr const char* space_names[] = {"global", "local", "shared", "constant"};

// The instructions of one kind on one line of the source are added up.
json describe_costs(const Group& group, double cycles_per_ms) {
  std::map<std::tuple<unsigned, unsigned, Op::Kind, Space>, Cost> sums;
  for (size_t number = 0; const Cost& cost : group.prediction->timing.costs) {
    const Op& op = *group.prediction->code->ops()[number++];
    sums[{op.statement->location.file, op.statement->location.line, op.kind, cost.space}].add(cost, 1);
  }
  json costs = json::array();
  for (const auto& [subject, cost] : sums) {
    const auto [file, line, kind, space] = subject;
    json busy = json::object();
    for (size_t resource = 0; resource < resources; ++resource)
      if (cost.busy[resource] > 0)
        busy[std::string(resource_names[resource])] = cost.busy[resource] / cycles_per_ms;
    if (busy.empty()) continue;
    costs.push_back({{"file", line == 0 ? "" : group.file->source_name({file, line})},
                     {"line", line},
                     {"kind", kind_names[static_cast<int>(kind)]},
                     {"space", cost.passes > 0 ? space_names[static_cast<int>(space)] : ""},
                     {"busy_ms", busy},
                     {"waited_for_ms", cost.waited_for / cycles_per_ms},
                     {"passes", cost.passes / std::max(cost.ideal_passes, 1e-9)},
                     {"sectors", cost.sectors / std::max(cost.ideal_sectors, 1e-9)}});
  }
  return costs;
}

json describe(const Group& group, const Card& card) {
  json described{{"name", group.name},
                 {"symbol", group.symbol},
                 {"grid", {group.grid.x, group.grid.y, group.grid.z}},
                 {"block", {group.block.x, group.block.y, group.block.z}},
                 {"launches", group.launches},
                 {"assumed_launches", group.assumed_launches},
                 {"needs_missing_data", group.needs_missing_data},
                 {"has_faulted", group.has_faulted},
                 {"obstacle", group.obstacle}};
  if (!group.prediction) return described;
  const Prediction& first = *group.prediction;
  const double cycles_per_ms = 1e6 * card.clock_ghz,
               cycles = group.cycles / static_cast<double>(group.launches);
  described["prediction"] = {{"ms", cycles / cycles_per_ms + card.launch_ns / 1e6},
                             {"launch_ms", card.launch_ns / 1e6},
                             {"is_lower_bound", first.is_lower_bound},
                             {"is_uneven", first.timing.is_uneven},
                             {"registers", first.occupancy.registers},
                             {"shared_bytes", first.occupancy.shared_bytes},
                             {"resident_blocks", first.occupancy.blocks},
                             {"cap", first.occupancy.cap},
                             {"lanes_per_warp", first.lanes_per_warp},
                             {"costs", describe_costs(group, cycles_per_ms * first.timing.cycles / cycles)}};
  return described;
}

}  // namespace

Order read_order(const std::string& path) {
  const json order = json::parse(std::ifstream(path));
  return {order.at("card").get<Card>(), order.at("seconds").get<double>(),
          order.at("sampling_seconds").get<double>()};
}

void write_report(const std::string& path, const std::vector<Section>& sections, const Card& card) {
  json whole = json::array();
  for (const Section& section : sections) {
    json groups = json::array();
    for (const Group& group : section.groups) groups.push_back(describe(group, card));
    whole.push_back({{"labels", section.labels},
                     {"ms", section.nanoseconds / 1e6},
                     {"library_calls", section.library_calls},
                     {"host_has_missing_data", section.missing_data.has_reached_host()},
                     {"unmodelled", section.unmodelled()},
                     {"kernels", groups}});
  }
  analysis::replace_file(path, whole.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace ladder::simulator::prediction
