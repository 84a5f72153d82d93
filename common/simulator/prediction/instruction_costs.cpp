// Which pipe runs an instruction follows the table of throughputs in the CUDA C++ Programming Guide.
#include "instruction_costs.hpp"

#include <charconv>

namespace ladder::simulator::prediction {
namespace {

using ptx::Operand, ptx::Statement;
using Kind = Op::Kind;

std::vector<ptx::Type> types_of(const Statement& statement) {
  std::vector<ptx::Type> types;
  for (const std::string_view modifier : statement.modifiers)
    if (const auto type = ptx::type_named(modifier)) types.push_back(*type);
  return types;
}

// The multiplications of a warp's matrix instruction, from a shape such as m16n8k16. It is 0 for any other.
unsigned products_of(const Statement& statement) {
  for (const std::string_view shape : statement.modifiers) {
    if (!shape.starts_with('m') || shape.find('k') == std::string_view::npos) continue;
    unsigned products = 1;
    for (const char *at = shape.begin(), *const end = shape.end(); at < end;) {
      unsigned extent = 0;
      at = std::from_chars(at + 1, end, extent).ptr;
      products *= extent;
    }
    return statement.opcode == "wgmma" ? products / 4 : products;
  }
  return 0;
}

// Gives "sinf" for a call of __nv_sinf, and "" for a call of anything but a maths function.
std::string maths_function_of(const Statement& call) {
  constexpr std::string_view prefix = "__nv_";
  for (const Operand& operand : call.operands)
    if (operand.name.starts_with(prefix)) return std::string(operand.name.substr(prefix.size()));
  return "";
}

class Costs {
 public:
  Costs(const Statement& statement, const Values& values, const Card& card)
      : s_(statement), values_(values), card_(card), types_(types_of(statement)) {}

  Op lower() const {
    if (s_.is_any({"ld", "ldu", "st", "atom", "red", "ldmatrix", "stmatrix"})) return access();
    if (s_.is_any({"mma", "wmma", "wgmma"})) return matrix();
    if (s_.opcode == "cp") return asynchronous(Op::Queue::copies, {.kind = Kind::load});
    if (s_.opcode == "tex") return {.kind = Kind::load, .is_read_only = true};
    if (s_.is_any({"shfl", "match", "redux"})) return with_latency(Kind::shuffle, card_.shuffle_latency);
    if (s_.is_any({"bra", "brx"}))
      return s_.guard ? with_latency(Kind::branch, card_.branch_latency) : folded();
    if (s_.is_any({"bar", "barrier"})) return barrier();
    if (s_.is_any({"membar", "fence"}))
      return with_latency(Kind::fence,
                          s_.has_any({"gl", "gpu", "sys"}) ? card_.fence_latency : card_.shared_latency);
    if (s_.opcode == "call") return call();
    if (s_.is_any({"mov", "cvta"})) return move();
    if (s_.opcode == "cvt") return conversion();
    if (types_.empty()) return on(Resource::issue);
    return types_.back().is_float() ? floating_point() : integer();
  }

 private:
  static Op folded() { return {.instructions = 0}; }

  static Op with_latency(Kind kind, double latency) {
    return {.kind = kind, .latency = static_cast<float>(latency)};
  }

  // So many instructions on one pipe, and perhaps some simple ones before and after them.
  Op on(Resource pipe, float count = 1, float around = 0) const {
    const auto [interval, latency] =
        pipe == Resource::fp64      ? std::pair(card_.fp64_interval, card_.fp64_latency)
        : pipe == Resource::sfu     ? std::pair(card_.sfu_interval, card_.sfu_latency)
        : pipe == Resource::integer ? std::pair(card_.integer_interval, card_.arithmetic_latency)
                                    : std::pair(card_.fp32_interval, card_.arithmetic_latency);
    return {.pipe = pipe,
            .instructions = count + around,
            .pipe_cycles = pipe == Resource::issue ? 0 : static_cast<float>(count * interval * schedulers),
            .latency = static_cast<float>(count * latency + around * card_.arithmetic_latency)};
  }

  // A function that was not measured is taken to cost as much as a tangent.
  Op routine(std::string name, bool is_double) const {
    constexpr std::array<std::string_view, 12> approximated{"sinf",   "cosf",   "tanf", "expf",
                                                            "exp2f",  "exp10f", "logf", "log2f",
                                                            "log10f", "divf",   "rcpf", "sqrtf"};
    if (card_.uses_fast_math && name == "powf") return on(Resource::sfu, 2, 1);
    if (card_.uses_fast_math && std::ranges::count(approximated, name) != 0) return on(Resource::sfu, 1, 1);
    if (!card_.instructions.contains(name)) name = is_double ? "tan" : "tanf";
    Op op = on(is_double ? Resource::fp64 : Resource::fp32, static_cast<float>(card_.instructions.at(name)));
    op.kind = Kind::routine;
    op.latency = on(op.pipe, static_cast<float>(card_.depth.at(name))).latency;
    return op;
  }

  Op call() const {
    const std::string name = maths_function_of(s_);
    if (name.empty()) return with_latency(Kind::branch, card_.branch_latency);
    return routine(name, !name.ends_with('f') || name == "erf" || name == "normcdf");
  }

  // Most moves vanish when registers are allocated. A thread's and a block's numbers must be fetched.
  Op move() const {
    const std::string_view source = s_.operands.back().name;
    const bool is_fetched = source == "%tid" || source == "%ctaid" || source == "%laneid";
    return is_fetched ? with_latency(Kind::arithmetic, card_.shared_latency) : folded();
  }

  Op conversion() const {
    const ptx::Type to = types_[0], from = types_.back();
    if (!to.is_float() && !from.is_float())
      return from.is_signed() && to.bits > from.bits ? on(Resource::integer) : folded();
    if (to == "f64" || from == "f64")
      return on(card_.fp64_interval > card_.sfu_interval ? Resource::fp64 : Resource::sfu);
    if (!to.is_float() || to == from.name) return on(Resource::sfu);
    if (from.is_float()) return on(to.bits > from.bits ? Resource::fp32 : Resource::integer);
    return on(card_.architecture >= 86 && from.bits == 32 ? Resource::integer : Resource::sfu);
  }

  Op floating_point() const {
    const bool is_double = types_.back() == "f64";
    if (s_.is_any({"neg", "abs"})) return folded();
    if (s_.is_any({"div", "rcp", "sqrt"}) && !s_.has_any({"approx", "full"}))
      return routine(std::string(s_.opcode) + (is_double ? "" : "f"), is_double);
    if (s_.opcode == "rsqrt" && is_double) return routine("sqrt", true);
    if (s_.is_any({"sin", "cos", "tanh"})) return on(Resource::sfu, 1, s_.opcode == "tanh" ? 0 : 1);
    // Unless subnormal numbers are flushed, the argument is tested and scaled, and so is the result.
    if (s_.is_any({"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2"}))
      return on(Resource::sfu, 1, (s_.has_any({"ftz"}) ? 0 : 3) + (s_.opcode == "div" ? 1 : 0));
    if (s_.is_any({"selp", "copysign"})) return on(Resource::integer, is_double ? 2 : 1);
    if (is_double) return on(Resource::fp64);
    return on(s_.is_any({"add", "sub", "mul", "fma", "mad"}) ? Resource::fp32 : Resource::integer);
  }

  // The integer pipe or the fp32 pipe can run an addition or a shift to the left, so those never queue.
  Op integer() const {
    if (types_.back() == "pred") return folded();  // A comparison can also combine predicates.
    const Value* result = values_.find(s_, s_.operands[0]);
    const bool is_wide =
        types_.back().bits == 64 && (s_.opcode == "setp" || !result || result->needs_high_half);
    const float words = is_wide ? 2 : 1;
    if (s_.is_any({"div", "rem"})) return routine(types_.back().bits == 64 ? "div64" : "div32", false);
    if (s_.is_any({"popc", "clz", "brev", "bfind"})) return on(Resource::sfu, words);
    if (s_.is_any({"add", "sub", "shl", "neg"}) || (result && result->is_uniform))
      return on(Resource::issue, words);
    if (!s_.is_any({"mul", "mad"})) return on(Resource::integer, words);
    Op op = on(Resource::integer, !is_wide ? 1 : s_.has_any({"hi"}) ? 6 : 3);
    op.pipe = Resource::fp32;  // It multiplies integers too, at the integer pipe's rate.
    return op;
  }

  Op access() const {
    const Operand& address = *address_in(s_);
    const Value* base = values_.find(s_, address);
    // A kernel's parameter, or a constant at a known address, is an instruction's operand.
    if (s_.has_any({"param"}) || (s_.has_any({"const"}) && !base)) return folded();
    if (s_.is_any({"st", "stmatrix"})) return {.kind = Kind::store};
    if (!s_.is_any({"atom", "red"}))
      return {.kind = Kind::load,
              .skips_l1 = s_.has_any({"cg", "cv", "volatile", "relaxed", "acquire"}),
              .is_read_only = s_.has_any({"nc", "const"})};

    // Where the assembler knows that the lanes have one address, it adds up their integers and lets one lane
    // go.
    const ptx::Type type = types_.back();
    const Operand& amount = s_.operands.back();
    const Value* varying = values_.find(s_, amount);
    const bool is_same_amount = !varying || varying->is_uniform;
    const bool combines = (!base || base->is_uniform) && !type.is_float() && !s_.has_any({"cas", "exch"}) &&
                          (type.bits == 32 || (is_same_amount && s_.has_any({"add"})));
    const Operand& literal = varying && varying->definitions == 1 && varying->definition->opcode == "mov"
                                 ? varying->definition->operands[1]
                                 : amount;
    const bool counts = s_.has_any({"add"}) && literal.kind == Operand::Kind::integer && literal.value == 1;
    return {.kind = Kind::atomic,
            .instructions = combines ? 5.0f : 1.0f,
            .combines_in_shared = combines || counts,
            .combines_in_global = combines,
            .needs_swap_in_shared = (type.is_float() || type.bits == 64) && !s_.has_any({"cas", "exch"}),
            .is_on_floats = type.is_float()};
  }

  // Only a barrier of the whole block makes warps wait for each other here.
  Op barrier() const {
    if (s_.has_any({"warp"})) return on(Resource::issue);
    const bool is_whole = s_.has_any({"red"}) || (s_.has_any({"sync"}) && s_.operands.size() == 1);
    return with_latency(is_whole ? Kind::barrier : Kind::fence, card_.barrier_latency);
  }

  Op asynchronous(Op::Queue queue, Op start) const {
    if (s_.has_any({"bulk", "mbarrier", "fence"})) {
      if (!s_.has_any({"global"})) return on(Resource::issue);
      return {.kind = s_.modifiers[s_.has_any({"tensor"}) ? 4 : 2] == "global" ? Kind::store : Kind::load,
              .skips_l1 = true};
    }
    if (s_.has_any({"commit_group"})) return {.kind = Kind::commit, .queue = queue};
    if (s_.has_any({"wait_all"})) return {.kind = Kind::wait, .queue = queue};
    if (s_.has_any({"wait_group"}))
      return {
          .kind = Kind::wait, .queue = queue, .pending_groups = static_cast<unsigned>(s_.operands[0].value)};
    start.queue = queue;
    start.skips_l1 = s_.has_any({"cg"});
    return start;
  }

  // The rates are for 16-bit factors. Each doubling of their width halves the rate, and doubles run as on
  // their own pipe.
  Op matrix() const {
    if (s_.has_any({"load", "store"})) return {.kind = s_.has_any({"load"}) ? Kind::load : Kind::store};
    const bool is_of_warpgroup = s_.opcode == "wgmma";
    const double rate = is_of_warpgroup ? card_.wgmma_products_per_cycle : card_.mma_products_per_cycle;
    const double slowdown = s_.has_any({"f64"})                        ? 16
                            : s_.has_any({"tf32"})                     ? 2
                            : s_.has_any({"s8", "u8", "e4m3", "e5m2"}) ? 0.5
                                                                       : 1;
    const auto cycles = static_cast<float>(products_of(s_) * slowdown / rate * schedulers);
    const Op op{.pipe = Resource::tensor,
                .instructions = s_.opcode == "wmma" ? 2.0f : 1.0f,
                .pipe_cycles = cycles,
                .latency = std::max(cycles, static_cast<float>(card_.mma_latency))};
    return is_of_warpgroup ? asynchronous(Op::Queue::products, op) : op;
  }

  const Statement& s_;
  const Values& values_;
  const Card& card_;
  const std::vector<ptx::Type> types_;
};

}  // namespace

Op lower_statement(const Statement& statement, const Values& values, const Card& card) {
  return Costs(statement, values, card).lower();
}

uint64_t effort_of(const Statement& statement) {
  if (statement.opcode == "call") return maths_function_of(statement).empty() ? 20 : 60;
  if (statement.is_any({"mma", "wmma", "wgmma"})) return 10 + products_of(statement) / 32;
  if (statement.is_any({"atom", "red"})) return 80;
  if (statement.is_any({"cp", "tex", "ldmatrix", "sin", "cos", "ex2", "lg2", "tanh"})) return 30;
  return address_in(statement) || statement.is_any({"bar", "shfl", "div", "rem"}) ? 4 : 1;
}

unsigned bits_of(const Statement& statement) {
  const std::vector<ptx::Type> types = types_of(statement);
  return types.empty() ? 0 : types.back().bits;
}

}  // namespace ladder::simulator::prediction
