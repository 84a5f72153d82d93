#include "report.hpp"

#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

namespace ladder::trace {
namespace {

using nlohmann::json;

// In the order of the enumerators.
constexpr const char* kind_names[] = {"race",          "out_of_bounds", "misaligned",
                                      "uninitialized", "barrier",       "launch"};
constexpr const char* deed_names[] = {"global_load",   "global_store", "global_atomic",
                                      "shared_load",   "shared_store", "shared_atomic",
                                      "constant_load", "branch",       "barrier"};

json describe(const Tally::Example& example, Deed deed) {
  json addresses = json::array();
  for (unsigned lane = 0; lane < 32; ++lane) {
    addresses.push_back(example.request.lanes >> lane & 1 ? json(example.request.addresses[lane]) : json());
  }
  return {{"addresses", addresses},
          {"bytes", example.request.bytes},
          {"lanes_per_pass", lanes_per_pass(example.request, deed == Deed::shared_load)},
          {"cost", example.cost},
          {"ideal", example.ideal},
          {"block", {example.block.x, example.block.y, example.block.z}},
          {"warp", example.warp}};
}

json describe(Site site, const KernelRecord& kernel, const MemoryMap& memory) {
  json tallies = json::array();
  kernel.tallies.for_each([&](Site at, Deed deed, const Tally& tally) {
    const std::string array = deed >= Deed::branch ? ""
                              : tally.spans_arrays ? "{array:0}"
                                                   : memory.name_at(tally.worst.first_address());
    tallies.push_back({{"site", at},
                       {"array", array},
                       {"deed", deed_names[static_cast<int>(deed)]},
                       {"requests", tally.requests},
                       {"cost", tally.cost},
                       {"ideal", tally.ideal},
                       {"worst", describe(tally.worst, deed)}});
  });
  return {{"site", site},
          {"launches", kernel.launches},
          {"blocks", kernel.blocks},
          {"traced_blocks", kernel.traced_blocks},
          {"traced_warps", kernel.traced_warps},
          {"has_block_cut_short", kernel.has_block_cut_short},
          {"has_stopped", kernel.has_stopped},
          {"tallies", tallies}};
}

json describe(const Run& run, const MemoryMap& memory) {
  json kernels = json::array();
  for (const auto& [site, kernel] : run.kernels) kernels.push_back(describe(site, kernel, memory));
  return {{"rung", run.label.rung},   {"case", run.label.case_name}, {"elements", run.label.elements},
          {"bytes", run.label.bytes}, {"block", run.label.block},    {"is_counted", run.label.is_counted},
          {"status", run.status},     {"reason", run.reason},        {"kernels", kernels}};
}

json describe(const Finding& finding) {
  json places = json::array();
  for (const Place& place : finding.places) places.push_back({{"site", place.site}, {"deed", place.deed}});
  return {{"kind", kind_names[static_cast<int>(finding.kind)]},
          {"is_note", finding.weight == Weight::note},
          {"summary", finding.summary},
          {"places", places},
          {"cure", finding.cure},
          {"kernel", finding.kernel},
          {"run", finding.run}};
}

}  // namespace

void write_report(const Report& report, const MemoryMap& memory, const std::string& path) {
  json whole{{"runs", json::array()},
             {"findings", json::array()},
             {"has_skipped_blocks", report.has_skipped_blocks}};
  for (const Run& run : report.runs) whole["runs"].push_back(describe(run, memory));
  for (const Finding& finding : report.findings.all()) whole["findings"].push_back(describe(finding));
  const std::string draft = path + ".draft";
  if (std::ofstream(draft) << whole.dump(-1, ' ', false, json::error_handler_t::replace) << std::flush) {
    std::rename(draft.c_str(), path.c_str());
  }
}

}  // namespace ladder::trace
