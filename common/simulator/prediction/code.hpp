// A kernel as the timing model sees it. PTX is not what a GPU runs: an assembler *lowers* it to machine code,
// in which some statements vanish, some merge, and some become many. This is an estimate of that code.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "ptx/syntax.hpp"

namespace ladder::simulator::prediction {

// What an instruction may have to queue for. Each of an SM's four schedulers has its own of the first six.
enum class Resource : uint8_t {
  issue,
  fp32,
  integer,
  fp64,
  sfu,
  tensor,
  load_store,
  l1,
  constant,
  barrier,
  blocks,
  l2_requests,
  l2_replies,
  atomics,
  dram,
  pcie
};
constexpr size_t scheduler_resources = 6, resources = 16;
constexpr std::array<std::string_view, resources> resource_names{
    "issue",    "fp32",    "integer", "fp64",        "sfu",        "tensor",  "load_store", "l1",
    "constant", "barrier", "blocks",  "l2_requests", "l2_replies", "atomics", "dram",       "pcie"};

// What one statement of the PTX becomes.
struct Op {
  enum class Kind : uint8_t {
    arithmetic,
    routine,
    load,
    store,
    atomic,
    shuffle,
    branch,
    barrier,
    fence,
    commit,
    wait
  };

  // An asynchronous instruction's result is awaited with those of its group, and not through a register.
  enum class Queue : uint8_t { none, copies, products };

  Kind kind = Kind::arithmetic;
  Queue queue = Queue::none;
  Resource pipe = Resource::issue;
  float instructions = 1;  // It is 0 if the assembler folds the statement into another.
  float pipe_cycles = 0, latency = 0;
  std::vector<unsigned> reads{}, writes{};  // The registers are numbered across all the kernel's functions.

  // A branch round a few instructions is replaced by predicates. A warp then issues them whether it needs
  // them or not, so they are counted with the branch.
  bool is_predicated = false;

  unsigned unrolled_by = 1;     // A loop's branch is there only once in so many iterations.
  unsigned joined_bytes = 0;    // for each lane, if loads of neighbouring words have become this one
  unsigned pending_groups = 0;  // that a wait leaves
  bool skips_l1 = false, is_read_only = false;
  bool steers = false;  // An address or a branch depends on what it loads.

  // An atomic's lanes usually take turns at an address. For some, the hardware or the assembler combines
  // them.
  bool combines_in_shared = false, combines_in_global = false, needs_swap_in_shared = false;
  bool is_on_floats = false;

  unsigned number = 0;
  const ptx::Statement* statement = nullptr;

  bool accesses_memory() const { return kind == Kind::load || kind == Kind::store || kind == Kind::atomic; }
};

struct BasicBlock {
  std::vector<Op> ops;

  // The effort is how long the simulator takes over it, in its simplest instructions. The length is the same,
  // but with a limit for each statement, so that a trace of some length always has many of them.
  uint64_t effort = 1, length = 1;
  bool uses_mbarrier = false;
};

}  // namespace ladder::simulator::prediction
