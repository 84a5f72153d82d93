// What a kernel's lines cost, summed over the requests that were traced.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "costs.hpp"
#include "machine/h100.hpp"
#include "machine/memory.hpp"
#include "sites.hpp"

namespace ladder::simulator::analysis {

enum class Event : uint8_t {
  global_load,
  global_store,
  global_atomic,
  shared_load,
  shared_store,
  shared_atomic,
  constant_load,
  branch,
  barrier
};

// The cost is in sectors, bank conflicts, atomic operations, constant addresses, or branches that split.
struct Tally {
  static constexpr const char* several_arrays = "{array:0}";

  struct Example {
    Request request;
    unsigned cost = 0, ideal = 0;
    Dim3 block;
    unsigned warp = 0;
    uint64_t order = 0;  // how many requests its launch had made before it, on any line
    Address array_start = 0;
    size_t array_bytes = 0;
  };

  uint64_t requests = 0, cost = 0, ideal = 0;
  Example worst;

  // The first requests of the first launch that made any, warp by warp. LADDER_TRACE_STEPS says how many.
  std::vector<Example> steps;
  uint64_t launch_of_steps = 0;

  std::string array;
  std::vector<unsigned> parameters;  // those of the kernel's that point into the array

  void add(const Tally& other);
};

struct KernelCounts {
  uint64_t launches = 0, blocks = 0, traced_blocks = 0, traced_warps = 0;
  bool has_block_cut_short = false, has_stopped = false;
  std::map<std::pair<Site, Event>, Tally> tallies;

  void add(const KernelCounts& other);
};

}  // namespace ladder::simulator::analysis
