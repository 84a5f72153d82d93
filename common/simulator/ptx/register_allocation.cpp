// Liveness analysis, and then a linear scan over the blocks in their order.
#include "register_allocation.hpp"

#include <functional>
#include <queue>
#include <utility>

namespace ladder::simulator::ptx {
namespace {

using Registers = std::vector<unsigned>;

void collect(const Function& function, unsigned scope, const Operand& operand, Registers& registers) {
  for (const Operand& item : operand.items) collect(function, scope, item, registers);
  if (operand.kind != Operand::Kind::name) return;
  const auto symbol = function.find(operand.name, scope);
  if (symbol && symbol->kind == Symbol::Kind::reg) registers.push_back(symbol->index);
}

// A register's life runs from the first to the last position at which it may hold a value.
struct Life {
  size_t first = SIZE_MAX, last = 0;

  void include(size_t position) {
    first = std::min(first, position);
    last = std::max(last, position);
  }
};

class Liveness {
 public:
  Liveness(const Function& function, const std::vector<BasicBlock>& blocks)
      : function_(function), lives_(function.register_bits.size()), uses_(lives_.size()) {
    predecessors_.resize(blocks.size());
    size_t position = 0;
    for (unsigned index = 0; index < blocks.size(); ++index) {
      for (const unsigned successor : blocks[index].successors()) predecessors_[successor].push_back(index);
      const size_t first = position++;
      for (size_t i = blocks[index].first; i < blocks[index].end; ++i)
        note(function.statements[i], index, position++);
      spans_.push_back({first, position++});
    }
    reached_by_.assign(blocks.size(), UINT32_MAX);
    for (unsigned reg = 0; reg < lives_.size(); ++reg) extend_across_blocks(reg);
  }

  const std::vector<Life>& lives() const { return lives_; }

  unsigned pressure() const {
    std::vector<int> change(spans_.back().last + 2);
    for (unsigned reg = 0; reg < lives_.size(); ++reg) {
      if (lives_[reg].first == SIZE_MAX || uses_[reg].can_be_recomputed) continue;
      const int words = (function_.register_bits[reg] + 16) / 32;
      change[lives_[reg].first] += words;
      change[lives_[reg].last] -= words;
    }
    int alive = 0, most = 0;
    for (const int step : change) most = std::max(most, alive += step);
    return most;
  }

 private:
  struct Uses {
    std::vector<unsigned> writing_blocks, blocks_reading_first;  // Both are in ascending order.
    bool is_written = false, can_be_recomputed = false;
  };

  void note(const Statement& statement, unsigned block, size_t position) {
    const Effect effect = effect_of(function_, statement);
    bool can_be_recomputed = effect.is_cheap;
    for (const unsigned reg : effect.reads) {
      Uses& uses = uses_[reg];
      lives_[reg].include(position);
      if (uses.writing_blocks.empty() || uses.writing_blocks.back() != block)
        uses.blocks_reading_first.push_back(block);
      can_be_recomputed &= uses.can_be_recomputed;
    }
    for (const unsigned reg : effect.writes) {
      Uses& uses = uses_[reg];
      lives_[reg].include(position);
      if (!statement.guard)
        uses.writing_blocks.push_back(block);  // Under a guard, the old value may survive.
      uses.can_be_recomputed = can_be_recomputed && !uses.is_written;
      uses.is_written = true;
    }
  }

  // A value that a block reads is alive on every way back from there to a write.
  void extend_across_blocks(unsigned reg) {
    std::vector<unsigned> pending = std::move(uses_[reg].blocks_reading_first);
    while (!pending.empty()) {
      const unsigned block = pending.back();
      pending.pop_back();
      if (std::exchange(reached_by_[block], reg) == reg) continue;
      lives_[reg].include(spans_[block].first);
      for (const unsigned predecessor : predecessors_[block]) {
        lives_[reg].include(spans_[predecessor].last);
        if (!std::ranges::binary_search(uses_[reg].writing_blocks, predecessor))
          pending.push_back(predecessor);
      }
    }
  }

  const Function& function_;
  std::vector<Life> lives_, spans_;  // of each register, and of each block
  std::vector<Uses> uses_;
  std::vector<std::vector<unsigned>> predecessors_;
  std::vector<unsigned> reached_by_;
};

// Returns how many slots it used.
unsigned scan(Registers registers, const std::vector<Life>& lives, std::vector<unsigned>& slot_of) {
  std::ranges::sort(registers, {}, [&](unsigned reg) { return lives[reg].first; });
  using Tenancy = std::pair<size_t, unsigned>;  // its last position, and the slot
  std::priority_queue<Tenancy, std::vector<Tenancy>, std::greater<>> taken;
  std::vector<unsigned> vacant;
  unsigned slots = 0;
  for (const unsigned reg : registers) {
    for (; !taken.empty() && taken.top().first < lives[reg].first; taken.pop())
      vacant.push_back(taken.top().second);
    if (vacant.empty()) vacant.push_back(slots++);
    slot_of[reg] = vacant.back();
    vacant.pop_back();
    taken.emplace(lives[reg].last, slot_of[reg]);
  }
  return slots;
}

}  // namespace

// Nearly every instruction writes its first operand and reads the rest. To take a write for a read is safe,
// since it only makes the register live longer.
Effect effect_of(const Function& function, const Statement& statement) {
  Effect effect;
  if (statement.guard) collect(function, statement.scope, *statement.guard, effect.reads);
  const bool reads_first = statement.is_any({"bar", "barrier", "brx", "call", "nanosleep", "wgmma"});
  for (const Operand& operand : statement.operands) {
    const bool is_written = &operand == statement.operands.data() && operand.kind != Operand::Kind::address;
    if (is_written) collect(function, statement.scope, operand, effect.writes);
    if (!is_written || reads_first) collect(function, statement.scope, operand, effect.reads);
  }
  effect.is_cheap = statement.is_any({"mov", "cvta", "cvt", "add", "sub", "mul", "mad", "shl", "shr", "and",
                                      "or", "xor", "bfe", "neg", "not"}) ||
                    (statement.opcode == "ld" && statement.has_any({"param"}));
  return effect;
}

RegisterAllocation allocate_registers(const Function& function, const std::vector<BasicBlock>& blocks) {
  const Liveness liveness(function, blocks);
  const std::vector<Life>& lives = liveness.lives();
  Registers narrow, wide;
  for (unsigned reg = 0; reg < lives.size(); ++reg)
    if (lives[reg].first != SIZE_MAX) (function.register_bits[reg] == 64 ? wide : narrow).push_back(reg);

  RegisterAllocation allocation{.slot_of = std::vector<unsigned>(lives.size()),
                                .pressure = liveness.pressure()};
  allocation.narrow_slots = scan(std::move(narrow), lives, allocation.slot_of);
  allocation.wide_slots = scan(std::move(wide), lives, allocation.slot_of);
  return allocation;
}

}  // namespace ladder::simulator::ptx
