// PTX names thousands of registers, of which few hold a value at any one time. Those that never do so
// together share a slot, which keeps a warp's registers in the host's cache.
#pragma once

#include <array>
#include <vector>

#include "control_flow.hpp"

namespace ladder::simulator::ptx {

// The registers that a statement uses.
struct Effect {
  std::vector<unsigned> reads, writes;
  bool is_cheap = false;  // It is integer arithmetic, a move, or the load of a parameter.
};

Effect effect_of(const Function& function, const Statement& statement);

struct RegisterAllocation {
  // Registers of 64 bits are numbered apart from the narrower ones.
  std::vector<unsigned> slot_of;
  unsigned narrow_slots = 0, wide_slots = 0;

  // The most 32-bit values that are alive at once, without those that an assembler could compute again.
  unsigned pressure = 0;
};

RegisterAllocation allocate_registers(const Function& function, const std::vector<BasicBlock>& blocks);

}  // namespace ladder::simulator::ptx
