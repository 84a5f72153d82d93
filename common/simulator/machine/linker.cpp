#include "linker.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdio>
#include <cstring>

#include "address_space.hpp"
#include "decoder.hpp"

namespace ladder::simulator {
namespace {

// It depends only on the name, so that a file's optimised and unoptimised code can pass pointers to each
// other.
Address address_of_function(const ptx::Function& function) {
  return start_of(Window::functions) + (std::hash<std::string_view>()(function.name) >> 12 << 4);
}

// Calls `visit` with each name in a statement that its function does not declare.
template <class Visit>
void for_each_outer_name(const ptx::Function& function, unsigned scope,
                         const std::vector<ptx::Operand>& operands, const Visit& visit) {
  for (const ptx::Operand& operand : operands) {
    for_each_outer_name(function, scope, operand.items, visit);
    if (operand.kind == ptx::Operand::Kind::name && !function.find(operand.name, scope)) visit(operand.name);
  }
}

// Turns "void blur<3>(float*)" into "blur<3>".
std::string short_name(std::string name) {
  for (size_t at = name.find("[abi:"); at != std::string::npos; at = name.find("[abi:"))
    name.erase(at, name.find(']', at) - at + 1);
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (size_t at = name.find(anonymous); at != std::string::npos; at = name.find(anonymous))
    name.erase(at, anonymous.size());
  if (name.starts_with("void ")) name.erase(0, 5);
  for (int depth = 0; !name.empty() && (name.back() == ')' || depth > 0); name.pop_back())
    depth += (name.back() == ')') - (name.back() == '(');
  return name;
}

// The prelude's __cluster_dims__ writes the extents into the kernel's mangled name, between these two.
constexpr std::string_view cluster_tag_start = "Ua9enable_ifI", cluster_tag_end = "EEEEE";

std::optional<Dim3> cluster_of(const ptx::Function& entry) {
  if (const auto found = entry.directives.find("reqnctapercluster"); found != entry.directives.end())
    return Dim3{found->second[0], found->second[1], found->second[2]};
  const size_t at = entry.name.find("12cluster_dimsILj", entry.name.find(cluster_tag_start));
  if (at == std::string_view::npos) return std::nullopt;
  Dim3 cluster;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): each number has at most four digits
  std::sscanf(std::string(entry.name.substr(at)).c_str(), "12cluster_dimsILj%4uELj%4uELj%4u", &cluster.x,
              &cluster.y, &cluster.z);
  return cluster;
}

// The assembler needs a few registers beside those that hold values. With __launch_bounds__, it spills values
// to local memory until the blocks fit.
unsigned estimate_registers(const ptx::Function& entry, unsigned pressure,
                            std::optional<unsigned> max_threads) {
  constexpr unsigned overhead = 6, granule = 8;
  uint64_t most = h100::max_registers_per_thread;
  if (max_threads) {
    const auto blocks = entry.directives.find("minnctapersm");
    const uint64_t threads = round_up(std::max(*max_threads, 1u), 4 * warp_size) *
                             (blocks == entry.directives.end() ? 1 : std::clamp(blocks->second[0], 1u, 32u));
    most = std::clamp<uint64_t>(h100::registers_per_multiprocessor / threads / granule * granule, 32, most);
  }
  return std::min<uint64_t>(pressure + overhead, most);
}

}  // namespace

std::string demangle(std::string_view name) {
  std::string mangled(name);
  if (!name.starts_with("_Z")) return mangled;
  if (const size_t tag = name.find(cluster_tag_start); tag != std::string_view::npos)
    mangled.erase(tag, name.find(cluster_tag_end, tag) + cluster_tag_end.size() - tag);
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : mangled;
}

std::string variable_name(std::string_view symbol) {
  if (symbol.find("$_str") != std::string_view::npos) return "a string";
  // LLVM may put a number after the name of an array that it has replaced, and then it no longer demangles.
  std::string name = demangle(symbol);
  while (name.starts_with("_Z") && std::isdigit(static_cast<unsigned char>(symbol.back())) != 0) {
    symbol.remove_suffix(1);
    name = demangle(symbol);
  }
  return name.substr(name.rfind(':') + 1);
}

std::optional<Address> Symbols::address(std::string_view name) const {
  if (const auto found = allocations.find(name); found != allocations.end()) return found->second->start;
  if (const auto found = functions.find(name); found != functions.end())
    return address_of_function(*found->second);
  return std::nullopt;
}

Linker::Linker(const Symbols& symbols, const ptx::Function& entry)
    : symbols_(symbols), entry_(entry), program_(std::make_shared<Program>()) {
  program_->file = symbols.file;
}

Function& Linker::function(const ptx::Function& source) {
  return program_->functions[address_of_function(source)];
}

Register Linker::constant(uint64_t bits, bool is_wide) {
  const auto offset = static_cast<uint32_t>(program_->constants.size() * sizeof(Lanes<uint64_t>));
  const auto [entry, is_new] = constants_.try_emplace({bits, is_wide}, Register{Register::constants, offset});
  if (is_new)
    program_->constants.emplace_back().fill(is_wide ? bits : bits << 32 | static_cast<uint32_t>(bits));
  return entry->second;
}

// Every `extern __shared__` array begins at the same place, after the others.
uint32_t Linker::shared_address(const ptx::Variable& variable) const {
  return variable.is_extern ? program_->dynamic_shared_start : shared_addresses_.at(&variable);
}

void Linker::place_in_shared(const ptx::Variable& variable) {
  if (variable.space != ptx::Space::shared) return;
  if (variable.is_extern) {
    dynamic_shared_alignment_ = std::max(dynamic_shared_alignment_, variable.alignment);
  } else if (const auto [entry, is_new] =
                 shared_addresses_.emplace(&variable, round_up(shared_end_, variable.alignment));
             is_new) {
    // With a gap after each array, an overrun does not land in the next. This size changes no address's bank.
    const size_t gap = symbols_.purpose == Purpose::finding_faults ? 1024 : 0;
    shared_end_ = entry->second + variable.bytes + gap;
    program_->shared_variables.push_back({variable_name(variable.name), static_cast<uint32_t>(entry->second),
                                          static_cast<uint32_t>(variable.bytes)});
  }
}

void Linker::reach(const ptx::Function& source) {
  if (!source.is_defined || std::ranges::count(reached_, &source) != 0) return;
  reached_.push_back(&source);
  for (const ptx::Variable& variable : source.variables) place_in_shared(variable);
  for (const ptx::Statement& statement : source.statements) {
    bool names_callee = false;
    for_each_outer_name(source, statement.scope, statement.operands, [&](std::string_view name) {
      if (const auto variable = symbols_.variables.find(name); variable != symbols_.variables.end())
        place_in_shared(*variable->second);
      const auto callee = symbols_.functions.find(name);
      if (callee == symbols_.functions.end() || statement.opcode != "call") return;
      names_callee = true;
      reach(*callee->second);
    });
    has_indirect_calls_ |= statement.opcode == "call" && !names_callee;
  }
}

// A pointer may have been made by another kernel, so it may lead to any function whose address the file
// takes.
void Linker::reach_functions_with_pointers() {
  const auto reach_named = [&](std::string_view name) {
    const auto found = symbols_.functions.find(name);
    if (found != symbols_.functions.end() && !found->second->is_kernel) reach(*found->second);
  };
  for (const ptx::Variable& variable : symbols_.file->variables)
    for (const auto& relocation : variable.relocations) reach_named(relocation.name);
  for (const ptx::Function& source : symbols_.file->functions)
    for (const ptx::Statement& statement : source.statements)
      if (statement.opcode != "call")
        for_each_outer_name(source, statement.scope, statement.operands, reach_named);
}

Kernel Linker::link() {
  Kernel kernel;
  kernel.name = short_name(demangle(entry_.name));
  kernel.symbol = entry_.name;
  reach(entry_);
  if (has_indirect_calls_) reach_functions_with_pointers();

  kernel.static_shared_bytes = shared_end_ - h100::reserved_shared_bytes;
  if (kernel.static_shared_bytes > h100::default_shared_bytes && symbols_.purpose != Purpose::finding_faults)
    throw ptx::Error(
        fmt::format("{} declares {} bytes of shared memory, and nvcc allows {}. More than that must be "
                    "`extern __shared__`, with cudaFuncAttributeMaxDynamicSharedMemorySize raised",
                    kernel.name, kernel.static_shared_bytes, h100::default_shared_bytes));
  program_->dynamic_shared_start = round_up(shared_end_, dynamic_shared_alignment_);

  unsigned pressure = 0;
  for (const ptx::Function* source : reached_)
    pressure = std::max(pressure, Decoder(*this, *source).decode());
  program_->entry = &function(entry_);

  for (const FrameSlot& parameter : program_->entry->parameters) {
    kernel.parameters.push_back({parameter.offset, parameter.bytes});
    kernel.parameter_bytes = parameter.offset + parameter.bytes;
  }
  for (const ptx::Variable& variable : entry_.variables)
    if (variable.space == ptx::Space::local) kernel.local_bytes += variable.bytes;
  if (const auto found = entry_.directives.find("maxntid"); found != entry_.directives.end())
    kernel.max_threads = found->second[0] * found->second[1] * found->second[2];
  kernel.registers = estimate_registers(entry_, pressure, kernel.max_threads);
  kernel.cluster = cluster_of(entry_);
  kernel.program = program_;
  return kernel;
}

}  // namespace ladder::simulator
