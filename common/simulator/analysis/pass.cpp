#include "pass.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ladder::simulator::analysis {

Site site_of(const Warp& warp) { return site_of(warp, warp.blamed_statement()); }

// Launches run one at a time, so the table needs no lock.
Site site_of(const Warp& warp, const ptx::Statement& statement) {
  static auto& known = *new std::unordered_map<const ptx::Statement*, Site>;
  const ptx::Location& location = statement.location;
  if (location.line == 0) return 0;
  Site& site = known[&statement];
  if (site == 0)
    site = report().sites.add(warp.block().launch().kernel->program->file->source_name(location),
                              location.line, location.column);
  return site;
}

bool is_users(const Kernel& kernel) {
  return std::ranges::any_of(kernel.program->entry->code,
                             [](const Instruction& each) { return each.statement->location.line != 0; });
}

std::string name_thread(const Warp& warp, unsigned lane) {
  return simulator::name_thread(warp.block().launch(), warp.block().index(), thread_of(warp, lane));
}

std::string Array::name() const {
  return allocation ? name_of(*allocation) : variable ? fmt::format("`{}`", variable->name) : "{dynamic:0}";
}

std::string Array::name_part(Address address, size_t element_bytes) const {
  const auto offset = static_cast<int64_t>(address - start), size = static_cast<int64_t>(element_bytes);
  if (offset % size == 0) return fmt::format("element {} of {}", offset / size, name());
  return fmt::format("byte {} of {}", offset, name());
}

std::optional<Array> array_near(Block& block, Address address) {
  if (window_of(address) == Window::global) {
    const Allocation* allocation = block.cluster().find_allocation(address);
    return allocation ? std::optional(Array{allocation->start, allocation->bytes, allocation}) : std::nullopt;
  }
  if (window_of(address) != Window::shared) return std::nullopt;

  // Of two neighbours, the second claims the last part of the gap between them.
  constexpr uint32_t reach_before = 256;
  const Launch& launch = block.launch();
  const Program& program = *launch.kernel->program;
  const Address origin = address & ~Address{shared_offset_mask};
  const uint32_t offset = address - origin;
  const SharedVariable* nearest = nullptr;
  for (const SharedVariable& variable : program.shared_variables) {
    if (offset - variable.start < variable.bytes)
      return Array{origin + variable.start, variable.bytes, nullptr, &variable};
    if (!nearest || offset + reach_before >= variable.start) nearest = &variable;
  }
  if (!nearest || (offset + reach_before >= program.dynamic_shared_start &&
                   (launch.dynamic_shared_bytes != 0 || offset >= program.dynamic_shared_start)))
    return Array{origin + program.dynamic_shared_start, launch.dynamic_shared_bytes};
  return Array{origin + nearest->start, nearest->bytes, nullptr, nearest};
}

void Pass::allocates(Warp& warp, Allocation& allocation) {
  allocation.site = site_of(warp);
  undo_log_.note_allocation(allocation);
}

bool Pass::frees(Warp& warp, Allocation& allocation) {
  allocation.freed_site = site_of(warp);
  undo_log_.free(allocation);
  return false;
}

// It has room for a whole block's shared memory from the start, because a cp.async keeps a pointer to it.
std::byte* Pass::decoy(size_t bytes) {
  if (bytes > h100::max_shared_bytes) return nullptr;
  count_events(8);
  decoy_.resize(h100::max_shared_bytes / sizeof decoy_[0]);
  auto* const data = reinterpret_cast<std::byte*>(decoy_.data());
  std::fill_n(data, bytes, std::byte{0});
  return data;
}

}  // namespace ladder::simulator::analysis
