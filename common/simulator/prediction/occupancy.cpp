#include "occupancy.hpp"

#include <algorithm>

#include "machine/program.hpp"
#include "machine/rounding.hpp"
#include "runtime/occupancy.hpp"

namespace ladder::simulator::prediction {

Occupancy find_occupancy(const Launch& launch, const Card& card) {
  // An assembler uses at least so many registers. L1 keeps so much of the memory that it shares with blocks.
  constexpr unsigned least_registers = 16;
  constexpr double least_l1_bytes = 28 << 10;

  Kernel kernel = *launch.kernel;
  kernel.registers = std::max(kernel.registers, least_registers);
  const size_t warps = divide_up(launch.block.count(), warp_size);
  const size_t shared_bytes = kernel.static_shared_bytes + launch.dynamic_shared_bytes;
  const double shared_per_sm = card.shared_kib_per_sm * 1024,
               shared_per_block = shared_bytes + card.reserved_kib_per_block * 1024;
  const std::pair<double, const char*> caps[] = {
      {card.threads_per_sm / warp_size / warps, "threads"},
      {card.blocks_per_sm, "blocks"},
      {1.0 * runtime::warps_that_registers_allow(kernel) / warps, "registers"},
      {shared_per_sm / std::max(shared_per_block, 1.0), "shared"}};
  const auto [most, cap] =
      std::ranges::min(caps, {}, [](const auto& each) { return static_cast<unsigned>(each.first); });
  const auto blocks = static_cast<unsigned>(most);
  return {runtime::registers_of(kernel), shared_bytes, blocks, cap,
          least_l1_bytes + shared_per_sm - blocks * shared_per_block};
}

std::string obstacle_to(const Launch& launch, const Occupancy& occupancy, const Card& card) {
  if (occupancy.blocks == 0)
    return fmt::format("its block has {} bytes of shared memory, which is more than this GPU allows",
                       occupancy.shared_bytes);
  constexpr int ampere = 80, hopper = 90;
  if (card.architecture == hopper) return "";
  if (launch.cluster.count() > 1 && card.architecture < hopper) return "this GPU has no clusters";
  for (const auto& [address, function] : launch.kernel->program->functions) {
    for (const Instruction& instruction : function.code) {
      const ptx::Statement& statement = *instruction.statement;
      if (statement.opcode == "wgmma") return "only a Hopper GPU has wgmma";
      if (statement.has_any({"bulk"}) && card.architecture < hopper) return "this GPU has no TMA";
      if (card.architecture >= ampere) continue;
      if (statement.is_any({"cp", "mbarrier"})) return "this GPU has no asynchronous copies or barriers";
      if (statement.is_any({"mma", "wmma"}) && statement.has_any({"bf16", "tf32", "f64"}))
        return "this GPU's tensor cores do not take that type";
    }
  }
  return "";
}

}  // namespace ladder::simulator::prediction
