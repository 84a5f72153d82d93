// The report as JSON, for common/launcher/explain.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "replace_file.hpp"
#include "report.hpp"

namespace ladder::simulator::analysis {
namespace {

using nlohmann::json;

// These are in the order of the enumerators.
constexpr const char* kind_names[] = {
    "race",       "out_of_bounds", "misaligned",       "uninitialized", "barrier",      "launch",
    "not_finite", "precision",     "double_precision", "idle_lanes",    "local_memory", "timing"};
constexpr const char* event_names[] = {"global_load",   "global_store", "global_atomic",
                                       "shared_load",   "shared_store", "shared_atomic",
                                       "constant_load", "branch",       "barrier"};

json describe(const Tally::Example& example, Event event) {
  json addresses = json::array();
  for (unsigned lane = 0; lane < warp_size; ++lane)
    addresses.push_back(example.request.lanes >> lane & 1 ? json(example.request.addresses[lane]) : json());
  return {{"addresses", addresses},
          {"bytes", example.request.bytes},
          {"lanes_per_pass", lanes_per_pass(example.request, event == Event::shared_load)},
          {"cost", example.cost},
          {"ideal", example.ideal},
          {"block", {example.block.x, example.block.y, example.block.z}},
          {"warp", example.warp},
          {"order", example.order},
          {"array_start", example.array_start},
          {"array_bytes", example.array_bytes}};
}

json describe_steps(const Tally& tally, Event event) {
  json steps = json::array();
  for (const Tally::Example& step : tally.steps) {
    steps.push_back(describe(step, event));
    steps.back()["launch"] = tally.launch_of_steps;
  }
  return steps;
}

json describe(const std::string& symbol, const KernelCounts& kernel) {
  json tallies = json::array();
  for (const auto& [subject, tally] : kernel.tallies)
    tallies.push_back({{"site", subject.first},
                       {"access_kind", event_names[static_cast<int>(subject.second)]},
                       {"array", tally.array},
                       {"parameters", tally.parameters},
                       {"requests", tally.requests},
                       {"cost", tally.cost},
                       {"ideal", tally.ideal},
                       {"worst", describe(tally.worst, subject.second)},
                       {"steps", describe_steps(tally, subject.second)}});
  return {{"symbol", symbol},
          {"launches", kernel.launches},
          {"blocks", kernel.blocks},
          {"traced_blocks", kernel.traced_blocks},
          {"traced_warps", kernel.traced_warps},
          {"has_block_cut_short", kernel.has_block_cut_short},
          {"has_stopped", kernel.has_stopped},
          {"tallies", tallies}};
}

json describe(const Section& section) {
  json kernels = json::array();
  for (const auto& [symbol, kernel] : section.kernels) kernels.push_back(describe(symbol, kernel));
  return {{"labels", section.labels},
          {"is_counted", section.is_counted},
          {"has_timed_out", section.has_timed_out},
          {"operations", section.critical_path.operations()},
          {"critical_path", section.critical_path.length()},
          {"kernels", kernels}};
}

json describe(const Finding& finding) {
  json places = json::array();
  for (const Place& place : finding.places) places.push_back({{"site", place.site}, {"deed", place.action}});
  return {{"kind", kind_names[static_cast<int>(finding.kind)]},
          {"is_note", finding.weight == Weight::note},
          {"summary", finding.summary},
          {"places", places},
          {"cure", finding.cure},
          {"symbol", finding.kernel},
          {"section", finding.section}};
}

}  // namespace

void Report::save() const {
  const char* path = std::getenv("LADDER_TRACE");
  if (!path) return;
  const std::lock_guard lock(mutex_);
  json whole{{"sites", json::array()}, {"sections", json::array()}, {"findings", json::array()}};
  for (const Sites::Entry& site : sites.all())
    whole["sites"].push_back(
        {{"file", site.file}, {"line", site.line}, {"column", site.column}, {"calls", site.calls}});
  for (const Section& each : sections_) whole["sections"].push_back(describe(each));
  for (const Finding& finding : findings_) whole["findings"].push_back(describe(finding));
  replace_file(path, whole.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace ladder::simulator::analysis
