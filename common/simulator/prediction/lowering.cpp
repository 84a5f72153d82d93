// What an assembler does with several statements together: it fuses arithmetic, joins loads, and removes
// branches.
#include "lowering.hpp"

#include <bit>
#include <set>

#include "instruction_costs.hpp"

namespace ladder::simulator::prediction {
namespace {

using ptx::Statement;

constexpr float most_predicated_instructions = 8, most_unrolled_instructions = 96;
constexpr uint64_t most_length_of_statement = 100;

// One stands for the arguments and the result of a call, and the other for a removed branch's predicate.
constexpr unsigned call_register = 0, predicate_register = 1;

// The machine has instructions with three operands: a * b + c, (a << n) + c, a + b + c, and any logic of
// three.
bool can_fuse(const Statement& first, const Statement& second) {
  if (second.has_any({"f16", "f16x2", "f32", "f64", "pred"})) return false;
  if (second.is_any({"add", "sub"})) return first.is_any({"add", "sub", "mul", "shl"});
  return second.is_any({"and", "or", "xor", "not"}) && first.is_any({"and", "or", "xor", "not"});
}

void fuse_arithmetic(std::vector<Op>& ops, const Values& values) {
  std::map<const Statement*, Op*> unfused;
  for (Op& op : ops) {
    if (op.kind != Op::Kind::arithmetic) continue;
    const std::vector<unsigned>& reads = values.effect_of(*op.statement).reads;
    const auto fusable = std::ranges::find_if(reads, [&](unsigned reg) {
      const Value& value = values[reg];
      // A wide product is so cheap to repeat that each of its sums has its own.
      return value.definitions == 1 && unfused.contains(value.definition) &&
             (value.uses == 1 || value.definition->has_any({"wide"})) &&
             can_fuse(*value.definition, *op.statement);
    });
    if (fusable == reads.end()) {
      unfused[op.statement] = &op;
      continue;
    }
    Op& first = *unfused[values[*fusable].definition];
    if (first.statement->opcode == "mul") {
      op.instructions = std::max(first.instructions, 1.0f);
      op.pipe = first.pipe;
      op.pipe_cycles = first.pipe_cycles;
      op.latency = first.latency;
    }
    first.instructions = 0;
  }
}

// Loads of shared memory from one register, at offsets that fill 16 or 8 aligned bytes, become one load.
class LoadJoiner {
 public:
  explicit LoadJoiner(const Values& values) : values_(values) {}

  void join(std::vector<Op>& ops) {
    for (Op& op : ops) {
      const Statement& statement = *op.statement;
      if (op.kind == Op::Kind::load && statement.opcode == "ld" && statement.has_any({"shared"}) &&
          !statement.has_any({"v2", "v4", "volatile"}) && !statement.guard && bits_of(statement) >= 32) {
        const ptx::Operand& address = address_in(statement)->items[0];
        loads_[address.name].emplace(address.value, &op);
      } else if (op.kind == Op::Kind::barrier ||
                 (op.kind == Op::Kind::store && statement.has_any({"shared"}))) {
        join_gathered();
      }
    }
    join_gathered();
  }

 private:
  using ByOffset = std::map<uint64_t, Op*>;

  void join_gathered() {
    for (auto& [base, by_offset] : std::exchange(loads_, {}))
      for (const unsigned bytes : {16, 8})
        for (const auto& [offset, first] : by_offset) try_joining(by_offset, offset, bytes);
  }

  // The load with the lowest address stands for them all.
  void try_joining(const ByOffset& by_offset, uint64_t offset, unsigned bytes) const {
    Op& first = *by_offset.at(offset);
    const unsigned width = bits_of(*first.statement) / 8;
    if (width >= bytes || values_.alignment_of(*first.statement, *address_in(*first.statement)) < bytes)
      return;
    std::vector<Op*> parts;
    for (uint64_t at = offset; at != offset + bytes; at += width) {
      const auto part = by_offset.find(at);
      if (part == by_offset.end() || part->second->kind != Op::Kind::load || part->second->joined_bytes != 0)
        return;
      parts.push_back(part->second);
    }
    first.joined_bytes = bytes;
    for (Op* part : std::span(parts).subspan(1))
      *part = {
          .instructions = 0, .reads = first.writes, .writes = part->writes, .statement = part->statement};
  }

  const Values& values_;
  std::map<std::string_view, ByOffset> loads_;
};

void predicate_short_branches(std::vector<BasicBlock>& blocks, const std::vector<ptx::BasicBlock>& graph) {
  const auto instructions_of = [&](unsigned index) {
    float count = 0;
    for (const Op& op : blocks[index].ops)
      count += op.kind == Op::Kind::barrier ? most_predicated_instructions + 1 : op.instructions;
    return count;
  };
  // Gives the block that follows a short one which has no branch, past any that are empty.
  const auto after = [&](unsigned index, float most) {
    while (graph[index].successors().size() == 1 && graph[index].successors()[0] > index &&
           instructions_of(index) <= most) {
      if (instructions_of(index) > 0) most = 0;
      index = graph[index].successors()[0];
    }
    return index;
  };
  for (unsigned index = 0; index < blocks.size(); ++index) {
    const std::vector<unsigned> ways = graph[index].successors();
    if (ways.size() != 2 || !graph[index].otherwise || std::min(ways[0], ways[1]) <= index) continue;
    const std::array starts{after(ways[0], 0), after(ways[1], 0)};
    const std::array ends{after(starts[0], most_predicated_instructions),
                          after(starts[1], most_predicated_instructions)};
    const unsigned meeting = ends[0] == starts[1] ? starts[1] : ends[1] == starts[0] ? starts[0] : ends[0];
    if (!std::ranges::all_of(std::array{0, 1},
                             [&](int way) { return starts[way] == meeting || ends[way] == meeting; }))
      continue;
    Op& branch = blocks[index].ops.back();
    branch = {.instructions = 0,
              .reads = branch.reads,
              .writes = {predicate_register},
              .statement = branch.statement};
    for (const unsigned start : starts) {
      if (start == meeting) continue;
      branch.instructions += instructions_of(start);
      for (Op& op : blocks[start].ops) {
        op.is_predicated = true;
        op.reads.push_back(predicate_register);
      }
    }
  }
}

// Finds the statements of a loop that its last branch depends on. It gives none unless they only count in
// constant steps, since no other loop's iterations can be counted ahead.
std::vector<Op*> find_counting(const std::vector<Op*>& loop) {
  std::vector<Op*> counting;
  std::set<unsigned> needed(loop.back()->reads.begin(), loop.back()->reads.end());
  for (size_t before = SIZE_MAX; std::exchange(before, counting.size()) != counting.size();) {
    for (Op* op : loop) {
      if (op->writes.empty() || !needed.contains(op->writes[0]) || std::ranges::count(counting, op) != 0)
        continue;
      const Statement& statement = *op->statement;
      const bool steps =
          statement.opcode == "add" && statement.operands[2].kind == ptx::Operand::Kind::integer;
      if (op->is_predicated || (!steps && !statement.is_any({"setp", "mov", "cvt"}))) return {};
      counting.push_back(op);
      needed.insert(op->reads.begin(), op->reads.end());
    }
  }
  return counting;
}

// nvcc unrolls many small loops that clang leaves alone. That saves branches, and lets loads run ahead.
void unroll_short_loops(std::vector<BasicBlock>& blocks, const std::vector<ptx::BasicBlock>& graph) {
  for (unsigned last = 0; last < blocks.size(); ++last) {
    const std::vector<unsigned> ways = graph[last].successors();
    if (ways.empty() || std::ranges::min(ways) > last) continue;
    std::vector<Op*> loop;
    float instructions = 0;
    for (unsigned index = std::ranges::min(ways); index <= last; ++index) {
      for (Op& op : blocks[index].ops) {
        loop.push_back(&op);
        instructions += op.is_predicated ? 0 : op.instructions;
      }
    }
    const auto stops_reordering = [](const Op* op) { return op->kind >= Op::Kind::branch; };
    if (std::ranges::count_if(loop, stops_reordering) != 1) continue;
    loop.push_back(*std::ranges::find_if(loop, stops_reordering));
    const std::vector<Op*> counting = find_counting(loop);
    if (counting.empty()) continue;
    const unsigned times =
        std::bit_floor(std::clamp<unsigned>(most_unrolled_instructions / instructions, 1, 16));
    loop.back()->unrolled_by = times;
    for (Op* op : counting) op->instructions /= times;
  }
}

}  // namespace

const std::vector<BasicBlock>& Code::blocks_of(const ptx::File& file, const ptx::Function& function) {
  std::vector<BasicBlock>& blocks = functions_[&function];
  if (!blocks.empty()) return blocks;
  const Values values(function);
  const std::vector<ptx::BasicBlock> graph = ptx::order_blocks(file, function);
  for (const ptx::BasicBlock& source : graph) {
    BasicBlock& block = blocks.emplace_back();
    for (const Statement& statement :
         std::span(function.statements).subspan(source.first, source.end - source.first)) {
      Op& op = block.ops.emplace_back(lower_statement(statement, values, card_));
      op.statement = &statement;
      const ptx::Effect& effect = values.effect_of(statement);
      for (const unsigned reg : effect.reads) op.reads.push_back(registers_ + reg);
      for (const unsigned reg : effect.writes) {
        if (op.kind != Op::Kind::atomic || values[reg].uses > 0) op.writes.push_back(registers_ + reg);
        op.steers |= values[reg].steers;
      }
      const bool passes_value = statement.has_any({"param"}) && statement.opcode == "st";
      const bool takes_value =
          statement.has_any({"param"}) && statement.opcode == "ld" &&
          (!function.is_kernel || address_in(statement)->items[0].name.starts_with("retval"));
      if (statement.opcode == "call" || takes_value || passes_value) op.reads.push_back(call_register);
      if (statement.opcode == "call" || passes_value) op.writes.push_back(call_register);
      may_wait_ |=
          op.steers && (op.skips_l1 || op.kind == Op::Kind::atomic) && !statement.has_any({"shared"});
      block.effort += effort_of(statement);
      block.length += std::min(effort_of(statement), most_length_of_statement);
      block.uses_mbarrier |= statement.opcode == "mbarrier";
    }
    fuse_arithmetic(block.ops, values);
    LoadJoiner(values).join(block.ops);
  }
  predicate_short_branches(blocks, graph);
  unroll_short_loops(blocks, graph);
  for (BasicBlock& block : blocks) {
    for (Op& op : block.ops) {
      op.number = ops_.size();
      ops_.push_back(by_statement_[op.statement] = &op);
    }
  }
  registers_ += function.register_bits.size();
  return blocks;
}

}  // namespace ladder::simulator::prediction
