// Runs one launch of a kernel, with its blocks spread over the host's cores.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "module.hpp"

namespace ladder::simulator {

class Observer;
struct Fault;

// The caller has held it to the GPU's limits.
struct Launch {
  const Kernel* kernel = nullptr;
  Dim3 grid, block, cluster;
  size_t dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters;  // laid out as `Kernel::parameters` says

  // How many blocks the GPU holds at once. Blocks that wait for each other can count on no more.
  unsigned resident_blocks = 1;
  bool is_cooperative = false;

  // A launch may be run in stretches, by the clusters' numbers. One that waits for later clusters runs those
  // too.
  uint64_t first_cluster = 0, end_cluster = UINT64_MAX;
  Observer* observer = nullptr;

  // If it is set, it gets the warnings in place of the standard error. One thread at a time calls it.
  void (*take_warning)(const Fault&, const Kernel&) = nullptr;
};

// Each stands for one of CUDA's error codes.
enum class FaultKind : uint8_t {
  illegal_address,
  misaligned_address,
  illegal_instruction,
  assertion,
  trap,
  hang,    // The kernel is certain never to end.
  timeout  // It has only run for long.
};

struct Fault {
  struct Place {
    std::string file;
    unsigned line;
    std::string action;  // who does what there
  };

  FaultKind kind;
  std::string message;  // a whole report: the source line, the kernel, the thread and the cause
  std::vector<Place> places{};
  bool is_deadlock = false;  // Every thread waits at a barrier or a warp collective.
};

// The bytes of an allocation between which a launch has read, or has written.
struct Footprint {
  const Allocation* allocation;
  size_t first, end;
  bool is_write;
};

struct Outcome {
  std::string printed;  // by the kernel's printf
  std::optional<Fault> fault;
  uint64_t next_cluster = 0;
  uint64_t most_statements = 0;      // of one warp; see Warp::statements
  std::vector<Footprint> touched{};  // Only a traced launch has these.
};

// Returns when every block has ended, or at the first fault. Launches run one at a time.
Outcome run_grid(const Launch& launch);

}  // namespace ladder::simulator
