// The decoder's work on one statement: its modifiers and its operands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "decoder.hpp"
#include "instructions/elementwise.hpp"
#include "instructions/instruction_set.hpp"
#include "linker.hpp"

namespace ladder::simulator {
namespace {

using Kind = ptx::Operand::Kind;

template <class Matches>
std::string_view take_first(std::vector<std::string_view>& modifiers, Matches matches) {
  const auto found = std::ranges::find_if(modifiers, matches);
  if (found == modifiers.end()) return "";
  const std::string_view modifier = *found;
  modifiers.erase(found);
  return modifier;
}

}  // namespace

bool Decoder::take(std::string_view modifier) { return !take_any({modifier}).empty(); }

std::string_view Decoder::take_any(Names modifiers) {
  return take_first(modifiers_,
                    [&](std::string_view each) { return std::ranges::count(modifiers, each) != 0; });
}

std::string_view Decoder::take_one(Names modifiers) {
  const std::string_view found = take_any(modifiers);
  if (found.empty())
    refuse(fmt::format("it needs .{}", fmt::join(modifiers.begin(), modifiers.end(), " or .")));
  return found;
}

std::string_view Decoder::take_starting(std::string_view start) {
  return take_first(modifiers_, [&](std::string_view each) { return each.starts_with(start); });
}

ptx::Type Decoder::take_type() {
  const auto type = ptx::type_named(
      take_first(modifiers_, [](std::string_view each) { return ptx::type_named(each).has_value(); }));
  if (!type) refuse("a type is missing, or is one that it does not know");
  return *type;
}

void Decoder::ignore(Names modifiers) {
  while (!take_any(modifiers).empty()) {
  }
}

const ptx::Operand& Decoder::operand(size_t index) {
  if (index >= operand_count()) refuse("there are too few operands");
  operands_used_ = std::max(operands_used_, index + 1);
  return statement_->operands[index];
}

uint64_t Decoder::literal(size_t index) {
  if (operand(index).kind != Kind::integer)
    refuse(fmt::format("operand {} must be a whole number", index + 1));
  return operand(index).value;
}

bool Decoder::is_predicate(size_t index) {
  const auto symbol = find(operand(index), ptx::Symbol::Kind::reg);
  return symbol && source_.register_bits[symbol->index] == 1;
}

Register Decoder::constant(uint64_t bits, ptx::Type type) { return linker_.constant(bits, type.bits == 64); }

Register Decoder::temporary(ptx::Type type) {
  if (type.bits == 64)
    return {Register::wide, std::exchange(next_wide_, next_wide_ + sizeof(Lanes<uint64_t>))};
  return {Register::narrow, std::exchange(next_narrow_, next_narrow_ + sizeof(Lanes<uint32_t>))};
}

std::optional<ptx::Symbol> Decoder::find(const ptx::Operand& operand, ptx::Symbol::Kind kind) const {
  const auto symbol =
      operand.kind == Kind::name ? source_.find(operand.name, statement_->scope) : std::nullopt;
  return symbol && symbol->kind == kind ? symbol : std::nullopt;
}

// Returns the register, and whether it has 64 bits.
std::pair<Register, bool> Decoder::named_register(unsigned index) const {
  const unsigned slot = allocation_.slot_of[index];
  if (source_.register_bits[index] == 64)
    return {{Register::wide, slot * unsigned{sizeof(Lanes<uint64_t>)}}, true};
  return {{Register::narrow, (slot + 1) * unsigned{sizeof(Lanes<uint32_t>)}}, false};
}

Register Decoder::literal_register(const ptx::Operand& operand, ptx::Type type) {
  if (type == "pred") return constant(operand.value != 0 ? all_lanes : 0, type);
  const bool is_as_written = (type != "f32" && type != "f64") ||
                             (operand.kind == Kind::f32 && type == "f32") ||
                             (operand.kind == Kind::f64 && type == "f64");
  if (is_as_written) return constant(operand.value, type);
  const double value = operand.kind == Kind::f32   ? from_word<float>(operand.value)
                       : operand.kind == Kind::f64 ? from_word<double>(operand.value)
                                                   : static_cast<double>(static_cast<int64_t>(operand.value));
  return constant(type == "f32" ? to_word(static_cast<float>(value)) : to_word(value), type);
}

Register Decoder::resized(Register reg, bool is_wide, ptx::Type type) {
  if (is_wide == (type.bits == 64)) return reg;
  const Register copy = temporary(type);
  emit(is_wide ? elementwise([](uint64_t value) { return static_cast<uint32_t>(value); }, copy, {reg})
               : elementwise([](uint32_t value) { return uint64_t{value}; }, copy, {reg}));
  return copy;
}

AddressOperand Decoder::address_of_name(const ptx::Operand& name) {
  const Symbols& symbols = linker_.symbols();
  const auto at = [&](Address address) { return AddressOperand{constant(address + name.value, ptx::b64)}; };
  const auto in_shared = [&](const ptx::Variable& variable) {
    AddressOperand address = at(linker_.shared_address(variable));
    address.is_shared = true;
    return address;
  };

  if (const auto symbol = find(name, ptx::Symbol::Kind::variable)) {
    const uint32_t offset = variable_slots_[symbol->index].offset;
    if (source_.variables[symbol->index].space == ptx::Space::shared)
      return in_shared(source_.variables[symbol->index]);
    if (source_.is_kernel_parameter(symbol->index)) return at(start_of(Window::parameters) + offset);
    return {.base = {Register::frame_pointer}, .offset = offset + name.value};
  }
  if (source_.find(name.name, statement_->scope))
    refuse(fmt::format("{} is a label, and has no value", name.name));
  if (const auto address = symbols.address(name.name)) return at(*address);
  const auto variable = symbols.variables.find(name.name);
  if (variable == symbols.variables.end())
    refuse(fmt::format("it knows no register or variable {}", name.name));
  if (variable->second->space == ptx::Space::shared) return in_shared(*variable->second);
  refuse(fmt::format("{} is not defined in this file. If it is in another, build with -rdc=true",
                     demangle(name.name)));
}

Register Decoder::source(const ptx::Operand& operand, ptx::Type type) {
  if (operand.kind == Kind::integer || operand.kind == Kind::f32 || operand.kind == Kind::f64)
    return literal_register(operand, type);
  if (operand.kind != Kind::name) refuse("an operand is in brackets where a register or a number should be");

  if (const auto symbol = find(operand, ptx::Symbol::Kind::reg)) {
    const auto [reg, is_wide] = named_register(symbol->index);
    if (!operand.component.empty() || operand.value != 0 || (type.bits == 64 && !is_wide) ||
        (operand.is_negated && type != "pred"))
      refuse(fmt::format("{} does not suit the instruction's type", operand.name));
    if (!operand.is_negated) return resized(reg, is_wide, type);
    const Register negated = temporary(type);
    emit(elementwise([](uint32_t value) { return ~value; }, negated, {reg}));
    return negated;
  }
  if (operand.name == "WARP_SZ") return constant(warp_size, type);
  if (const auto special = read_special_register(*this, operand))
    return resized(*special, special->bank == Register::wide, type);

  const AddressOperand address = address_of_name(operand);
  if (address.offset == 0) return resized(address.base, true, type);
  const Register sum = temporary(ptx::b64);
  emit(elementwise([offset = address.offset](uint64_t base) { return base + offset; }, sum, {address.base}));
  return resized(sum, true, type);
}

Register Decoder::destination(const ptx::Operand& operand, ptx::Type type) {
  if (operand.kind == Kind::name && operand.name == "_") return temporary(type);
  const auto symbol = find(operand, ptx::Symbol::Kind::reg);
  if (!symbol) refuse("its result must go to a register that has been declared");
  const auto [reg, is_wide] = named_register(symbol->index);
  if (is_wide == (type.bits == 64)) return reg;
  if (!is_wide) refuse(fmt::format("{} is too narrow for the result", operand.name));
  const Register result = temporary(type);
  afterwards_.push_back(type.is_signed()
                            ? elementwise([](int32_t value) { return int64_t{value}; }, reg, {result})
                            : elementwise([](uint32_t value) { return uint64_t{value}; }, reg, {result}));
  return result;
}

// Returns null for an operand that stands alone.
const std::vector<ptx::Operand>* Decoder::items_of(const ptx::Operand& operand, size_t count) const {
  const bool is_group = operand.kind == Kind::vector || operand.kind == Kind::pair;
  if ((is_group ? operand.items.size() : 1) != count)
    refuse(fmt::format("an operand should have {} registers", count));
  return is_group ? &operand.items : nullptr;
}

std::vector<Register> Decoder::sources(const ptx::Operand& operand, size_t count, ptx::Type type) {
  const auto* items = items_of(operand, count);
  std::vector<Register> registers(count);
  for (size_t i = 0; i < count; ++i) registers[i] = source(items ? (*items)[i] : operand, type);
  return registers;
}

std::vector<Register> Decoder::destinations(const ptx::Operand& operand, size_t count, ptx::Type type) {
  const auto* items = items_of(operand, count);
  std::vector<Register> registers(count);
  for (size_t i = 0; i < count; ++i) registers[i] = destination(items ? (*items)[i] : operand, type);
  return registers;
}

AddressOperand Decoder::address(size_t index, bool is_shared) {
  const ptx::Operand& brackets = operand(index);
  if (brackets.kind != Kind::address || brackets.items.empty())
    refuse(fmt::format("operand {} must be an address in square brackets", index + 1));
  accesses_memory_ = true;
  const ptx::Operand& inside = brackets.items[0];
  AddressOperand address;
  if (const auto symbol = find(inside, ptx::Symbol::Kind::reg)) {
    std::tie(address.base, address.is_wide) = named_register(symbol->index);
    address.offset = inside.value;
  } else {
    address = inside.kind == Kind::name ? address_of_name(inside) : AddressOperand{source(inside, ptx::b64)};
  }
  address.is_shared |= is_shared;
  return address;
}

}  // namespace ladder::simulator
