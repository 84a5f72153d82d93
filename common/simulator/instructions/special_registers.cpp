// The registers that tell a thread where it is, such as %tid.x for threadIdx.x, and what time it is.
#include <chrono>

#include "instruction_set.hpp"
#include "machine/block.hpp"

namespace ladder::simulator {
namespace {

Dim3 quotient_of(Dim3 a, Dim3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }

// The clocks follow the host's, so a kernel that waits for some cycles waits as long as it would on a GPU.
uint64_t nanoseconds(const Warp&) {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}
uint64_t cycles(const Warp& warp) { return 2 * nanoseconds(warp); }

uint64_t multiprocessor(const Warp& warp) {
  const Block& block = warp.block();
  return (block.cluster().number() * block.launch().cluster.count() + block.rank()) %
         settings.multiprocessors;
}

constexpr std::pair<std::string_view, Dim3 (*)(const Block&)> coordinates[] = {
    {"%ntid", [](const Block& b) { return b.launch().block; }},
    {"%ctaid", [](const Block& b) { return b.index(); }},
    {"%nctaid", [](const Block& b) { return b.launch().grid; }},
    {"%clusterid", [](const Block& b) { return quotient_of(b.index(), b.launch().cluster); }},
    {"%nclusterid", [](const Block& b) { return quotient_of(b.launch().grid, b.launch().cluster); }},
    {"%cluster_ctaid", [](const Block& b) { return b.launch().cluster.index_of(b.rank()); }},
    {"%cluster_nctaid", [](const Block& b) { return b.launch().cluster; }},
};

constexpr std::pair<std::string_view, uint64_t (*)(const Warp&)> same_for_all_lanes[] = {
    {"%warpid", [](const Warp& w) -> uint64_t { return w.index(); }},
    {"%nwarpid", [](const Warp&) -> uint64_t { return h100::max_threads_per_multiprocessor / warp_size; }},
    {"%smid", multiprocessor},
    {"%nsmid", [](const Warp&) -> uint64_t { return settings.multiprocessors; }},
    {"%cluster_ctarank", [](const Warp& w) -> uint64_t { return w.block().rank(); }},
    {"%cluster_nctarank", [](const Warp& w) -> uint64_t { return w.block().launch().cluster.count(); }},
    {"%dynamic_smem_size", [](const Warp& w) -> uint64_t { return w.block().launch().dynamic_shared_bytes; }},
    {"%total_smem_size",
     [](const Warp& w) -> uint64_t { return w.block().shared_end() - h100::reserved_shared_bytes; }},
    {"%envreg1", [](const Warp& w) -> uint64_t { return w.block().launch().is_cooperative; }},
    {"%clock", cycles},
    {"%clock64", cycles},
    {"%globaltimer", nanoseconds},
};

constexpr std::pair<std::string_view, uint32_t (*)(unsigned)> by_lane[] = {
    {"%laneid", [](unsigned lane) { return lane; }},
    {"%lanemask_eq", lane_bit},
    {"%lanemask_lt", [](unsigned lane) { return lane_bit(lane) - 1; }},
    {"%lanemask_le", [](unsigned lane) { return 2 * lane_bit(lane) - 1; }},
    {"%lanemask_gt", [](unsigned lane) { return ~(2 * lane_bit(lane) - 1); }},
    {"%lanemask_ge", [](unsigned lane) { return ~(lane_bit(lane) - 1); }},
};

template <class Table>
auto look_up(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, [](const auto& entry) { return entry.first; });
  return found == std::end(table) ? nullptr : found->second;
}

Register copy_of(Decoder& d, auto lanes_of) {
  const Register result = d.temporary(ptx::b32);
  d.emit([=](Warp& warp) {
    warp.write(result, [&values = lanes_of(warp)](unsigned lane) { return values[lane]; });
  });
  return result;
}

template <class T>
Register broadcast(Decoder& d, auto value_of) {
  const Register result = d.temporary(type_of<T>);
  d.emit([=](Warp& warp) {
    warp.write(result, [value = static_cast<T>(value_of(warp))](unsigned) { return value; });
  });
  return result;
}

}  // namespace

std::optional<Register> read_special_register(Decoder& d, const ptx::Operand& name) {
  if (name.component.empty()) {
    if (const auto value_of = look_up(same_for_all_lanes, name.name)) return broadcast<uint64_t>(d, value_of);
    const auto value_of = look_up(by_lane, name.name);
    if (!value_of) return std::nullopt;
    Lanes<uint32_t> values;
    for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = value_of(lane);
    return copy_of(
        d, [values](const Warp&) -> const auto& { return values; });
  }
  if (name.component != "x" && name.component != "y" && name.component != "z") return std::nullopt;
  const unsigned axis = name.component[0] - 'x';
  if (name.name == "%tid")
    return copy_of(
        d, [axis](const Warp& warp) -> const auto& { return warp.thread_index(axis); });
  const auto place_of = look_up(coordinates, name.name);
  if (!place_of) return std::nullopt;
  const auto member = std::array{&Dim3::x, &Dim3::y, &Dim3::z}[axis];
  return broadcast<uint32_t>(d, [=](const Warp& warp) { return place_of(warp.block()).*member; });
}

}  // namespace ladder::simulator
