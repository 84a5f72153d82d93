// Each fact can change in one direction only, so the statements are visited until none changes.
#include "values.hpp"

#include <bit>
#include <utility>

namespace ladder::simulator::prediction {
namespace {

using ptx::Operand, ptx::Statement;

constexpr unsigned widest_alignment = 16;

unsigned alignment_of_number(uint64_t number) { return 1u << std::countr_zero(number | widest_alignment); }

bool differs_by_lane(const Statement& statement) {
  const auto is_lane_number = [](const Operand& operand) {
    return operand.name == "%tid" || operand.name.starts_with("%lane");
  };
  return statement.is_any({"atom", "shfl", "call", "wmma", "mma", "ldmatrix"}) ||
         statement.has_any({"local"}) || std::ranges::any_of(statement.operands, is_lane_number);
}

}  // namespace

const Operand* address_in(const Statement& statement) {
  const auto found = std::ranges::find(statement.operands, Operand::Kind::address, &Operand::kind);
  return found == statement.operands.end() ? nullptr : &*found;
}

Values::Values(const ptx::Function& function) : function_(function), values_(function.register_bits.size()) {
  for (const Statement& statement : function.statements) {
    const ptx::Effect& effect = effects_.emplace_back(ptx::effect_of(function, statement));
    for (const unsigned reg : effect.reads) ++values_[reg].uses;
    for (const unsigned reg : effect.writes) {
      values_[reg].definition = &statement;
      ++values_[reg].definitions;
    }
  }
  // Some facts flow forwards and others backwards.
  while (std::exchange(has_changed_, false)) {
    for (const Statement& statement : function.statements) propagate(statement);
    for (size_t i = function.statements.size(); i-- > 0;) propagate(function.statements[i]);
  }
}

const Value* Values::find(const Statement& statement, const Operand& operand) const {
  const Operand& named = operand.kind == Operand::Kind::address ? operand.items[0] : operand;
  const auto symbol = function_.find(named.name, statement.scope);
  return symbol && symbol->kind == ptx::Symbol::Kind::reg ? &values_[symbol->index] : nullptr;
}

// An assembler aligns each shared array for the widest load.
unsigned Values::alignment_of(const Statement& statement, const Operand& operand) const {
  if (operand.kind == Operand::Kind::address) return alignment_of(statement, operand.items[0]);
  const Value* value = find(statement, operand);
  const unsigned of_base = value ? value->alignment : operand.name.starts_with('%') ? 1 : widest_alignment;
  return std::min(of_base, alignment_of_number(operand.value));
}

unsigned Values::alignment_of_result(const Statement& statement) const {
  const auto of = [&](size_t index) { return alignment_of(statement, statement.operands[index]); };
  if (statement.has_any({"hi", "f32", "f64"})) return 1;
  if (statement.is_any({"mov", "cvt", "cvta"})) return of(1);
  if (statement.is_any({"add", "sub", "or", "xor", "selp"})) return std::min(of(1), of(2));
  if (statement.opcode == "and") return std::max(of(1), of(2));
  if (statement.opcode == "mul") return of(1) * of(2);
  if (statement.opcode == "mad") return std::min(of(1) * of(2), of(3));
  if (statement.opcode == "shl") return of(1) << std::min<uint64_t>(statement.operands[2].value, 4);
  return 1;
}

void Values::propagate(const Statement& statement) {
  const ptx::Effect& effect = effect_of(statement);
  const auto any_written = [&](bool Value::*fact) {
    return std::ranges::any_of(effect.writes, [&](unsigned reg) { return values_[reg].*fact; });
  };
  const bool is_uniform = !differs_by_lane(statement) && std::ranges::all_of(effect.reads, [&](unsigned reg) {
    return values_[reg].is_uniform;
  });
  for (const unsigned reg : effect.writes) {
    Value& value = values_[reg];
    update(value.is_uniform, value.is_uniform && is_uniform);
    update(value.alignment, std::min(value.alignment, alignment_of_result(statement)));
  }

  const bool is_own_memory = statement.has_any({"shared", "local"}) && statement.opcode != "cvta";
  const bool keeps_halves_apart =
      statement.is_any({"mov", "add", "sub", "mul", "mad", "shl", "and", "or", "xor"});
  const bool needs_high_half = !keeps_halves_apart || any_written(&Value::needs_high_half);
  const bool steers = statement.is_any({"bra", "brx"}) || any_written(&Value::steers) ||
                      (statement.opcode == "st" && is_own_memory && own_memory_steers_);
  update(own_memory_steers_, own_memory_steers_ || (is_own_memory && any_written(&Value::steers)));

  const Operand* address = address_in(statement);
  const Value* base = address ? find(statement, *address) : nullptr;
  for (const unsigned reg : effect.reads) {
    Value& value = values_[reg];
    update(value.needs_high_half,
           value.needs_high_half || (needs_high_half && !(is_own_memory && &value == base)));
    update(value.steers, value.steers || steers || &value == base);
  }
}

}  // namespace ladder::simulator::prediction
