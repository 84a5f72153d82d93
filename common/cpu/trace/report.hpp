// All that a traced program has shown. The launcher reads it from a file, and puts it into words.
#pragma once

#include <deque>
#include <map>
#include <runtime/observer.hpp>
#include <unordered_set>

#include "findings.hpp"
#include "memory_map.hpp"
#include "replay.hpp"

namespace ladder::trace {

struct KernelRecord {
  uint64_t launches = 0, blocks = 0, traced_blocks = 0, traced_warps = 0;
  uint64_t events = 0;  // what tracing it has cost
  bool has_block_cut_short = false, has_stopped = false;
  Tallies tallies;
};

// A program with a main() of its own is one run, with no rung.
struct Run {
  cpu::RungRun label{.is_counted = true};
  std::string status{}, reason{};
  std::map<Site, KernelRecord> kernels{};
  bool is_cut_short = false;  // some block was left out or stopped, so its results say nothing
};

struct Report {
  std::deque<Run> runs{1};
  Findings findings;
  std::unordered_set<Site> agreed_writes;                     // see RaceVerdicts
  bool has_skipped_blocks = false, has_refused_call = false;  // either leaves data unwritten
};

// Replaces the file atomically, since the program may be stopped at any time.
void write_report(const Report& report, const MemoryMap& memory, const std::string& path);

}  // namespace ladder::trace
