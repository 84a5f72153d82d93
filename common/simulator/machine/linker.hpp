// Makes a Program of a kernel and all that it can call, and gives addresses to what their code names.
#pragma once

#include <map>
#include <unordered_map>

#include "module.hpp"
#include "program.hpp"

namespace ladder::simulator {

// What a file declares outside its functions, by name.
struct Symbols {
  std::shared_ptr<const ptx::File> file;
  Purpose purpose = Purpose::running;
  std::unordered_map<std::string_view, const ptx::Function*> functions;
  std::unordered_map<std::string_view, const ptx::Variable*> variables;
  std::unordered_map<std::string_view, Allocation*>
      allocations;  // of the variables in global and constant memory

  // Gives the address of a function, or of a variable that has an allocation.
  std::optional<Address> address(std::string_view name) const;
};

std::string demangle(std::string_view name);

// Gives "tile" for what the PTX calls _ZZ4blurPfE4tile.
std::string variable_name(std::string_view symbol);

class Linker {
 public:
  Linker(const Symbols& symbols, const ptx::Function& entry);

  Kernel link();

  // These are for the decoder.
  const Symbols& symbols() const { return symbols_; }
  Register constant(uint64_t bits, bool is_wide);
  uint32_t shared_address(const ptx::Variable& variable) const;
  Function& function(const ptx::Function& source);

 private:
  void reach(const ptx::Function& source);
  void reach_functions_with_pointers();
  void place_in_shared(const ptx::Variable& variable);

  const Symbols& symbols_;
  const ptx::Function& entry_;
  std::shared_ptr<Program> program_;
  std::vector<const ptx::Function*> reached_;
  bool has_indirect_calls_ = false;
  std::map<std::pair<uint64_t, bool>, Register> constants_;
  std::unordered_map<const ptx::Variable*, size_t> shared_addresses_;
  size_t shared_end_ = h100::reserved_shared_bytes, dynamic_shared_alignment_ = 16;
};

}  // namespace ladder::simulator
