// The decoder's work on a whole function: its frame, its statements, its branches and its calls.
#include "decoder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "instructions/elementwise.hpp"
#include "instructions/instruction_set.hpp"
#include "linker.hpp"
#include "observer.hpp"

namespace ladder::simulator {
namespace {

// A kernel's parameters may take this much.
constexpr size_t max_parameter_bytes = 32764;

// The instructions that the decoder adds between blocks come from this statement.
const ptx::Statement no_statement{};

}  // namespace

Decoder::Decoder(Linker& linker, const ptx::Function& source)
    : linker_(linker),
      source_(source),
      function_(linker.function(source)),
      blocks_(ptx::order_blocks(*linker.symbols().file, source)),
      allocation_(ptx::allocate_registers(source, blocks_)) {}

void Decoder::refuse(std::string_view why) const {
  throw ptx::Error(fmt::format(
      "{}: the simulator cannot run `{}{}{}`: {}", linker_.symbols().file->describe(statement_->location),
      opcode(), statement_->modifiers.empty() ? "" : ".", fmt::join(statement_->modifiers, "."), why));
}

// Scopes that are never open together share their bytes. A kernel's parameters are not in the frame, but in
// the launch.
void Decoder::lay_out_frame() {
  variable_slots_.resize(source_.variables.size());
  const auto place = [&](unsigned index, size_t& end, size_t limit) {
    const ptx::Variable& variable = source_.variables[index];
    const size_t offset = round_up(end, variable.alignment);
    end = offset + variable.bytes;
    if (end > limit)
      throw ptx::Error(fmt::format("{} has {} bytes of {}, and a GPU allows {}", demangle(source_.name), end,
                                   variable.space == ptx::Space::local ? "local arrays" : "parameters",
                                   limit));
    variable_slots_[index] = {static_cast<uint32_t>(offset), static_cast<uint32_t>(variable.bytes)};
  };

  std::vector<std::vector<unsigned>> by_scope(source_.scopes.size());
  size_t parameters_end = 0;
  for (unsigned index = 0; index < source_.variables.size(); ++index) {
    if (source_.is_kernel_parameter(index))
      place(index, parameters_end, max_parameter_bytes);
    else if (source_.variables[index].space != ptx::Space::shared)
      by_scope[source_.variables[index].scope].push_back(index);
  }
  std::vector<size_t> ends(by_scope.size());
  for (unsigned scope = 0; scope < by_scope.size(); ++scope) {
    ends[scope] = ends[source_.scopes[scope].parent];
    for (const unsigned index : by_scope[scope]) place(index, ends[scope], h100::max_local_bytes);
  }
  function_.frame_bytes = round_up(std::ranges::max(ends), 16);
  for (const unsigned index : source_.parameters) function_.parameters.push_back(variable_slots_[index]);
  for (const unsigned index : source_.results) function_.results.push_back(variable_slots_[index]);
}

unsigned Decoder::decode() {
  lay_out_frame();
  std::vector<Instruction>& code = function_.code;
  std::vector<int32_t> starts;
  statement_ = &no_statement;
  for (const ptx::BasicBlock& block : blocks_) {
    ++blocks_begun_;
    starts.push_back(static_cast<int32_t>(code.size()));
    if (linker_.symbols().purpose == Purpose::predicting) emit_entry(block);
    for (size_t i = block.first; i < block.end; ++i) decode_statement(source_.statements[i], block);
    guard_.reset();
    if (block.otherwise && *block.otherwise != blocks_begun_) emit_branch(*block.otherwise);
    if (block.first == block.end && !block.otherwise) append(Flow::leave);
  }
  // Until here, a branch has held the number of a block.
  for (Instruction& instruction : code)
    if (instruction.flow == Flow::branch)
      instruction.jump = starts[instruction.jump] - static_cast<int32_t>(&instruction - code.data());
  return allocation_.pressure;
}

void Decoder::decode_statement(const ptx::Statement& statement, const ptx::BasicBlock& block) {
  statement_ = &statement;
  modifiers_ = statement.modifiers;
  operands_used_ = 0;
  accesses_memory_ = false;
  next_narrow_ = (allocation_.narrow_slots + 1) * sizeof(Lanes<uint32_t>);  // The first is the carry flag.
  next_wide_ = allocation_.wide_slots * sizeof(Lanes<uint64_t>);
  guard_.reset();
  if (statement.guard) {
    guard_ = source({.name = statement.guard->name}, ptx::pred);
    is_guard_negated_ = statement.guard->is_negated;
  }

  if (opcode() == "bra") {
    take("uni");
    operand(0);
    emit_branch(block.targets[0]);
  } else if (opcode() == "brx") {
    decode_jump_table(block);
  } else if (opcode() == "ret" || opcode() == "exit") {
    take("uni");
    append(opcode() == "ret" ? Flow::leave : Flow::exit);
  } else if (opcode() == "call") {
    decode_call();
  } else {
    decode_instruction(*this, statement);
  }

  for (Action& action : std::exchange(afterwards_, {})) emit(std::move(action));
  if (is_observed()) emit_for_observer();
  if (!modifiers_.empty()) refuse(fmt::format("it does not know .{} here", modifiers_[0]));
  if (operands_used_ < operand_count()) refuse("there are too many operands");
  function_.narrow_bytes = std::max(function_.narrow_bytes, next_narrow_);
  function_.wide_bytes = std::max(function_.wide_bytes, next_wide_);
}

Instruction& Decoder::append(Flow flow) {
  return function_.code.emplace_back(Instruction{.flow = flow == Flow::next && guard_ ? Flow::guarded : flow,
                                                 .has_guard = guard_.has_value(),
                                                 .is_guard_negated = is_guard_negated_,
                                                 .guard = guard_.value_or(Register{}),
                                                 .statement = statement_});
}

void Decoder::emit(Action action, Flow flow) { append(flow).action = std::move(action); }

void Decoder::emit_entry(const ptx::BasicBlock& block) {
  if (block.first < block.end) statement_ = &source_.statements[block.first];
  next_narrow_ = (allocation_.narrow_slots + 1) * sizeof(Lanes<uint32_t>);
  const Register exits = temporary(ptx::pred);
  function_.narrow_bytes = std::max(function_.narrow_bytes, next_narrow_);
  emit([exits, &source = source_, number = blocks_begun_ - 1, count = block.end - block.first](Warp& warp) {
    warp.statements() += count;
    const bool goes_on = !warp.observer() || warp.observer()->enters(warp, source, number);
    std::fill_n(warp.words<bool>(exits), warp_size, goes_on ? 0 : all_lanes);
  });
  guard_ = exits;
  is_guard_negated_ = false;
  append(Flow::exit);
  guard_.reset();
}

void Decoder::emit_branch(unsigned block) {
  if (is_observed() && linker_.symbols().purpose != Purpose::predicting) {
    const std::optional<Register> guard = std::exchange(guard_, std::nullopt);
    emit([guard, flip = is_guard_negated_ ? all_lanes : 0, leads_back = block < blocks_begun_](Warp& warp) {
      if (!warp.observer()) return;
      warp.observer()->branches(warp, {warp.active() & (guard ? warp.lanes_where(*guard) ^ flip : all_lanes),
                                       guard.has_value(), leads_back});
    });
    guard_ = guard;
  }
  append(Flow::branch).jump = static_cast<int32_t>(block);
}

bool Decoder::is_observed() const { return linker_.symbols().purpose != Purpose::running; }

// Code that is only run has none of these instructions, so it pays nothing for them.
void Decoder::emit_for_observer() {
  const auto tell = [&](const auto& call) {
    emit([call](Warp& warp) {
      if (warp.observer()) call(*warp.observer(), warp);
    });
  };
  if (accesses_memory_) tell([](Observer& observer, Warp& warp) { observer.has_accessed(warp); });
  if (linker_.symbols().purpose != Purpose::finding_faults) return;

  if (opcode() == "pmevent") tell([](Observer& observer, Warp& warp) { observer.returns(warp); });
  if (statement_->is_any({"fence", "membar"}))
    tell([is_for_block = statement_->has_any({"cta", "proxy"})](Observer& observer, Warp& warp) {
      observer.fences(warp, is_for_block);
    });
  if (!statement_->is_any({"add", "sub", "mul", "div", "fma", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "cvt"}))
    return;
  const auto type = ptx::type_named(statement_->modifiers.back());
  if (!type || !(type->is_float() || (opcode() == "add" && type->bits == 64))) return;
  std::vector<Register> registers;
  for (const ptx::Operand& each : statement_->operands) {
    const auto symbol = find(each, ptx::Symbol::Kind::reg);
    registers.push_back(symbol ? named_register(symbol->index).first : source(each, *type));
  }
  tell([registers](Observer& observer, Warp& warp) { observer.computed(warp, registers); });
}

// A `switch` becomes a comparison and a branch for each of its cases.
void Decoder::decode_jump_table(const ptx::BasicBlock& block) {
  ignore({"idx", "uni"});
  if (guard_ || block.targets.empty()) refuse();
  const Register index = source<uint32_t>(0), is_this_case = temporary(ptx::pred);
  operand(1);
  for (uint32_t number = 0; number + 1 < block.targets.size(); ++number) {
    emit(elementwise([number](uint32_t value) { return value == number; }, is_this_case, {index}));
    guard_ = is_this_case;
    is_guard_negated_ = false;
    emit_branch(block.targets[number]);
    guard_.reset();
  }
  emit_branch(block.targets.back());
}

std::vector<FrameSlot> Decoder::frame_slots(const ptx::Operand& list) {
  std::vector<FrameSlot> slots;
  for (const ptx::Operand& item : list.items) {
    const auto symbol = find(item, ptx::Symbol::Kind::variable);
    if (!symbol || source_.variables[symbol->index].space != ptx::Space::parameter ||
        source_.is_kernel_parameter(symbol->index))
      refuse("a call's arguments must be .param variables of their own");
    slots.push_back(variable_slots_[symbol->index]);
  }
  return slots;
}

// The form is `call (results), callee, (arguments), prototype`, and all but the callee may be absent.
void Decoder::decode_call() {
  take("uni");
  size_t next = 0;
  const auto take_list = [&] {
    const bool is_there = next < operand_count() && operand(next).kind == ptx::Operand::Kind::list;
    return is_there ? frame_slots(operand(next++)) : std::vector<FrameSlot>();
  };
  Call call;
  call.results = take_list();
  const ptx::Operand& callee = operand(next++);
  call.arguments = take_list();
  ignore_operands();

  if (find(callee, ptx::Symbol::Kind::reg)) {
    call.pointer = source(callee, ptx::b64);
  } else {
    const auto found = linker_.symbols().functions.find(callee.name);
    if (source_.find(callee.name, statement_->scope) || found == linker_.symbols().functions.end() ||
        found->second->is_kernel)
      refuse("the callee is no device function");
    accesses_memory_ = !found->second->is_defined;
    if (!found->second->is_defined) return decode_library_call(*this, callee.name, call);
    call.callee = &linker_.function(*found->second);
  }
  append(Flow::call).call = &function_.calls.emplace_back(std::move(call));
}

}  // namespace ladder::simulator
