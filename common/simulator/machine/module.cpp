#include "module.hpp"

#include <fmt/format.h>

#include <cstring>
#include <mutex>

#include "linker.hpp"

namespace ladder::simulator {
namespace {

// The tree's names point into the text, so a program that holds the one must hold the other.
struct ParsedText {
  explicit ParsedText(std::string ptx) : text(std::move(ptx)), file(ptx::parse(text)) {}

  std::string text;
  ptx::File file;
};

// These are clang's strings and tables. It numbers them anew in each compile.
bool is_compilers_own(const ptx::Variable& variable) {
  return variable.name.find('$') != std::string_view::npos || variable.name.starts_with("__unnamed");
}

void require_room_for_constants(const ptx::File& file) {
  size_t bytes = 0;
  for (const ptx::Variable& variable : file.variables)
    if (variable.space == ptx::Space::constant && !is_compilers_own(variable)) bytes += variable.bytes;
  if (bytes > h100::constant_bytes)
    throw ptx::Error(fmt::format("a file declares {} bytes of __constant__ memory, and a GPU has {}", bytes,
                                 h100::constant_bytes));
}

}  // namespace

class Module::Loader {
 public:
  explicit Loader(const std::string& ptx) {
    const size_t middle = ptx.find(unoptimized_follows);
    load(ptx.substr(0, middle), settings.purpose);
    require_room_for_constants(*versions[0].file);
    if (middle != std::string::npos && settings.purpose != Purpose::predicting)
      load(ptx.substr(middle), Purpose::finding_faults);
    initialize();
  }

  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  ~Loader() {
    for (Allocation* allocation : owned) memory::release(*allocation);
  }

  void initialize() {
    for (const Symbols& symbols : versions) {
      for (const auto& [name, allocation] : symbols.allocations) {
        const ptx::Variable& variable = *symbols.variables.at(name);
        std::memset(allocation->data, 0, allocation->bytes);
        std::ranges::copy(variable.initial, allocation->data);
        for (const auto& relocation : variable.relocations) {
          const uint64_t part =
              (symbols.address(relocation.name).value_or(0) + relocation.addend) >> relocation.shift;
          std::memcpy(allocation->data + relocation.offset, &part, relocation.bytes);
        }
      }
    }
  }

  std::optional<Kernel> link(size_t version, std::string_view name) const {
    if (version >= versions.size()) return std::nullopt;
    const auto found = versions[version].functions.find(name);
    if (found == versions[version].functions.end() || !found->second->is_kernel || !found->second->is_defined)
      return std::nullopt;
    return Linker(versions[version], *found->second).link();
  }

  Allocation* variable(std::string_view name) const {
    if (versions.empty()) return nullptr;
    const auto found = versions[0].allocations.find(name);
    return found == versions[0].allocations.end() ? nullptr : found->second;
  }

  std::mutex mutex;
  std::vector<Symbols> versions;
  std::vector<Allocation*> owned;
  std::map<std::string, Kernel, std::less<>> kernels;

 private:
  void load(std::string text, Purpose purpose) {
    const auto parsed = std::make_shared<ParsedText>(std::move(text));
    Symbols symbols{{parsed, &parsed->file}, purpose, {}, {}, {}};
    for (const ptx::Function& function : parsed->file.functions) {
      const ptx::Function*& known = symbols.functions[function.name];
      if (!known || function.is_defined) known = &function;
    }
    for (const ptx::Variable& each : parsed->file.variables) symbols.variables[each.name] = &each;
    for (const auto& [name, each] : symbols.variables)
      if (each->space != ptx::Space::shared && !each->is_extern)
        symbols.allocations[name] = allocation_for(*each);
    versions.push_back(std::move(symbols));
  }

  Allocation* allocation_for(const ptx::Variable& wanted) {
    Allocation* allocation = is_compilers_own(wanted) ? nullptr : variable(wanted.name);
    if (allocation && allocation->bytes == wanted.bytes) return allocation;
    allocation = memory::allocate(
        wanted.bytes, wanted.space == ptx::Space::constant ? MemoryKind::constant : MemoryKind::device);
    if (!allocation)
      throw ptx::Error(
          fmt::format("there is no room for the {} bytes of {}", wanted.bytes, demangle(wanted.name)));
    allocation->name = variable_name(wanted.name);
    return owned.emplace_back(allocation);
  }
};

Module::Module(const std::string& ptx) : loader_(std::make_unique<Loader>(ptx)) {}

Module::~Module() = default;

const Kernel* Module::kernel(std::string_view name) {
  const std::lock_guard lock(loader_->mutex);
  if (const auto known = loader_->kernels.find(name); known != loader_->kernels.end()) return &known->second;
  std::optional<Kernel> kernel = loader_->link(0, name);
  if (!kernel) return nullptr;
  if (auto unoptimized = loader_->link(1, name))
    kernel->unoptimized = std::make_shared<Kernel>(std::move(*unoptimized));
  return &loader_->kernels.emplace(name, std::move(*kernel)).first->second;
}

Allocation* Module::variable(std::string_view name) {
  const std::lock_guard lock(loader_->mutex);
  return loader_->variable(name);
}

void Module::share_with_host(std::string_view name, void* host_variable) {
  const std::lock_guard lock(loader_->mutex);
  Allocation* const own = loader_->variable(name);
  if (!own) return;
  Allocation* const shared = memory::register_host(host_variable, own->bytes);
  shared->name = own->name;
  for (Symbols& symbols : loader_->versions)
    for (auto& [symbol, allocation] : symbols.allocations)
      if (allocation == own) allocation = shared;
  std::ranges::replace(loader_->owned, own, shared);
  memory::release(*own);
  loader_->initialize();  // Other variables may point to this one.
}

void Module::reset_variables() {
  const std::lock_guard lock(loader_->mutex);
  loader_->initialize();
}

}  // namespace ladder::simulator
