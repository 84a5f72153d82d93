// Turns a function's statements into instructions. The code for each opcode, in ../instructions, asks the
// decoder for the modifiers and operands that it understands. A statement with any left over is refused.
#pragma once

#include <initializer_list>

#include "access.hpp"
#include "ptx/register_allocation.hpp"

namespace ladder::simulator {

class Linker;

// The type in which an operand of a C++ type is read or written.
template <class T>
constexpr ptx::Type type_of = {std::is_same_v<T, bool>     ? "pred"
                               : std::is_same_v<T, float>  ? "f32"
                               : std::is_same_v<T, double> ? "f64"
                               : std::is_signed_v<T>       ? "signed"
                                                           : "unsigned",
                               std::is_same_v<T, bool> ? 1 : 8 * unsigned{sizeof(T)}};

class Decoder {
 public:
  using Names = std::initializer_list<std::string_view>;

  Decoder(Linker& linker, const ptx::Function& source);

  // Fills in the linker's function, and returns its register pressure.
  unsigned decode();

  std::string_view opcode() const { return statement_->opcode; }
  [[noreturn]] void refuse(std::string_view why = "it has no such form of this instruction") const;

  // Each of these takes the first modifier that matches, and removes it.
  bool take(std::string_view modifier);
  std::string_view take_any(Names modifiers);  // It gives "" if there is none.
  std::string_view take_one(Names modifiers);
  std::string_view take_starting(std::string_view start);
  ptx::Type take_type();

  // These modifiers are hints, or promises that the simulator always keeps.
  void ignore(Names modifiers);
  void ignore_operands() { operands_used_ = operand_count(); }

  size_t operand_count() const { return statement_->operands.size(); }
  const ptx::Operand& operand(size_t index);
  uint64_t literal(size_t index);
  bool is_predicate(size_t index);

  // An operand that is no register of the type's width is moved through a temporary one.
  Register source(const ptx::Operand& operand, ptx::Type type);
  Register destination(const ptx::Operand& operand, ptx::Type type);

  template <class T>
  Register source(size_t index) {
    return source(operand(index), type_of<T>);
  }

  template <class T>
  Register destination(size_t index) {
    return destination(operand(index), type_of<T>);
  }

  // The operand is {a, b, ...} or a|b with so many items, or else a single one.
  std::vector<Register> sources(const ptx::Operand& operand, size_t count, ptx::Type type);
  std::vector<Register> destinations(const ptx::Operand& operand, size_t count, ptx::Type type);

  AddressOperand address(size_t index, bool is_shared);

  Register constant(uint64_t bits, ptx::Type type);
  Register temporary(ptx::Type type);  // It lasts for this statement.
  Register carry_flag() const { return {}; }

  void emit(Action action, Flow flow = Flow::next);

 private:
  void lay_out_frame();
  void decode_statement(const ptx::Statement& statement, const ptx::BasicBlock& block);
  void decode_call();
  void decode_jump_table(const ptx::BasicBlock& block);
  void emit_entry(const ptx::BasicBlock& block);
  void emit_branch(unsigned block);
  void emit_for_observer();
  bool is_observed() const;
  Instruction& append(Flow flow);
  std::vector<FrameSlot> frame_slots(const ptx::Operand& list);
  std::optional<ptx::Symbol> find(const ptx::Operand& operand, ptx::Symbol::Kind kind) const;
  std::pair<Register, bool> named_register(unsigned index) const;
  AddressOperand address_of_name(const ptx::Operand& name);
  Register literal_register(const ptx::Operand& operand, ptx::Type type);
  Register resized(Register reg, bool is_wide, ptx::Type type);
  const std::vector<ptx::Operand>* items_of(const ptx::Operand& operand, size_t count) const;

  Linker& linker_;
  const ptx::Function& source_;
  Function& function_;
  std::vector<ptx::BasicBlock> blocks_;
  ptx::RegisterAllocation allocation_;
  std::vector<FrameSlot> variable_slots_;

  unsigned blocks_begun_ = 0;
  const ptx::Statement* statement_ = nullptr;
  std::vector<std::string_view> modifiers_;
  size_t operands_used_ = 0;
  std::optional<Register> guard_;
  bool is_guard_negated_ = false;
  uint32_t next_narrow_ = 0, next_wide_ = 0;
  std::vector<Action> afterwards_;
  bool accesses_memory_ = false;
};

}  // namespace ladder::simulator
