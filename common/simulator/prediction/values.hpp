// What an assembler can prove about the values in a function's registers, without running it.
#pragma once

#include <vector>

#include "ptx/register_allocation.hpp"

namespace ladder::simulator::prediction {

struct Value {
  const ptx::Statement* definition = nullptr;  // the last, if there are several
  unsigned definitions = 0, uses = 0;

  bool is_uniform = true;  // Every lane has the same.
  bool needs_high_half =
      false;                // An address in shared or local memory does not, whatever its type in the PTX.
  bool steers = false;      // An address or a branch depends on it.
  unsigned alignment = 16;  // It is a multiple of this.
};

class Values {
 public:
  explicit Values(const ptx::Function& function);

  const Value& operator[](unsigned reg) const { return values_[reg]; }
  const ptx::Effect& effect_of(const ptx::Statement& statement) const {
    return effects_[&statement - function_.statements.data()];
  }

  // It is null unless the operand is a register, or an address that one holds.
  const Value* find(const ptx::Statement& statement, const ptx::Operand& operand) const;

  unsigned alignment_of(const ptx::Statement& statement, const ptx::Operand& operand) const;

 private:
  void propagate(const ptx::Statement& statement);
  unsigned alignment_of_result(const ptx::Statement& statement) const;

  template <class T>
  void update(T& fact, T next) {
    has_changed_ |= fact != next;
    fact = next;
  }

  const ptx::Function& function_;
  std::vector<Value> values_;
  std::vector<ptx::Effect> effects_;
  bool own_memory_steers_ = false;  // A value that steers is loaded from shared or local memory.
  bool has_changed_ = true;
};

// The operand in square brackets, or null.
const ptx::Operand* address_in(const ptx::Statement& statement);

}  // namespace ladder::simulator::prediction
