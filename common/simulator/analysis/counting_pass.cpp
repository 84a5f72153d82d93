#include "counting_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace ladder::simulator::analysis {
namespace {

constexpr unsigned widest_access = 16;

Event event_of(const Array& array, Access kind) {
  if (array.is_shared())
    return kind == Access::read    ? Event::shared_load
           : kind == Access::write ? Event::shared_store
                                   : Event::shared_atomic;
  if (array.allocation->kind == MemoryKind::constant) return Event::constant_load;
  return kind == Access::read    ? Event::global_load
         : kind == Access::write ? Event::global_store
                                 : Event::global_atomic;
}

// Returns the cost, and the least that it could be.
std::pair<unsigned, unsigned> cost_of(Event event, const Request& request) {
  switch (event) {
    case Event::global_load:
    case Event::global_store:
      return {count_sectors(request), count_ideal_sectors(request)};
    case Event::shared_load:
    case Event::shared_store:
      return {count_conflicts(request, event == Event::shared_load), 0};
    case Event::constant_load:
      return {count_addresses(request), 1};
    default:
      return {std::popcount(request.lanes), count_addresses(request)};
  }
}

// Only `explain --html` asks for steps, because they make the report many times larger.
size_t most_steps() {
  static const char* const wanted = std::getenv("LADDER_TRACE_STEPS");
  static const size_t most = wanted ? std::strtoul(wanted, nullptr, 10) : 0;
  return most;
}

// Warps run interleaved, but the steps are kept warp by warp, so that a reader can follow one warp's loop.
void keep_step(std::vector<Tally::Example>& steps, const Tally::Example& step) {
  const auto warp_of = [](const Tally::Example& example) {
    return std::tuple(example.block.z, example.block.y, example.block.x, example.warp);
  };
  const auto place = std::ranges::upper_bound(steps, warp_of(step), {}, warp_of);
  if (static_cast<size_t>(place - steps.begin()) >= most_steps()) return;
  steps.insert(place, step);
  if (steps.size() > most_steps()) steps.pop_back();
}

}  // namespace

void CountingPass::starts(Cluster& cluster) {
  counts_.traced_warps += cluster.blocks().size() * cluster.blocks()[0].warps().size();
}

std::byte* CountingPass::accesses(Warp& warp, const LaneAccess& access) {
  count_events(1);
  if (!access.data || access.address % access.alignment != 0) return decoy(access.bytes);
  const Array array = *array_near(warp.block(), access.address);
  if (array.allocation && access.kind != Access::read)
    undo_log().before_write(*array.allocation, access.address, access.bytes);
  if (access.kind == Access::mbarrier || warp.statement().opcode == "call") return nullptr;
  // The TMA and wgmma reach shared memory by paths of their own, and make no request of a warp's.
  if (array.is_shared() && (warp.statement().opcode == "wgmma" || warp.statement().has_any({"bulk"})))
    return nullptr;
  const auto width = static_cast<unsigned>(std::min<size_t>(std::bit_ceil(access.bytes), widest_access));
  for (size_t at = 0; at < access.bytes; at += width)
    pieces_.push_back(
        {access.lane, width, static_cast<unsigned>(at), access.address + at, event_of(array, access.kind)});
  return nullptr;
}

void CountingPass::has_accessed(Warp& warp) {
  // A GPU loads a fragment from shared memory as ldmatrix does, with eight rows in each pass.
  if (!pieces_.empty() && pieces_[0].event == Event::shared_load && warp.statement().opcode == "wmma")
    std::ranges::stable_sort(pieces_, {}, &Piece::offset);
  while (!pieces_.empty()) count_pieces(warp, pieces_[0].event);
  if (warp.statement().opcode == "ld" && warp.statement().has_any({"local"})) ++local_loads_[site_of(warp)];
}

// Usually each lane has one piece, and they make one request. Where one lane stands for a whole fragment or
// tile, its pieces are dealt to the lanes in turn.
void CountingPass::count_pieces(Warp& warp, Event event) {
  Request request;
  const auto flush = [&] {
    const auto [cost, ideal] = cost_of(event, request);
    count(warp, event, request, cost, ideal);
    request.lanes = 0;
  };
  for (const Piece& piece : pieces_) {
    if (piece.event != event) continue;
    if (request.lanes == all_lanes) flush();
    const unsigned lane =
        (request.lanes & lane_bit(piece.lane)) == 0 ? piece.lane : first_lane(~request.lanes);
    request.bytes = request.lanes == 0 ? piece.bytes : std::max(request.bytes, piece.bytes);
    request.lanes |= lane_bit(lane);
    request.addresses[lane] = piece.address;
  }
  flush();
  std::erase_if(pieces_, [&](const Piece& piece) { return piece.event == event; });
}

void CountingPass::branches(Warp& warp, const Branch& branch) {
  count_events(std::popcount(warp.active()));
  if (!branch.is_conditional) return;
  // In place of an address, each lane has its way. The optimiser may have turned the source's test round, so
  // the ways are not called true and false.
  Request ways{warp.active()};
  const bool splits = branch.taken != 0 && branch.taken != warp.active();
  for_each_lane(ways.lanes, [&](unsigned lane) { ways.addresses[lane] = 2 + (branch.taken >> lane & 1); });
  count(warp, Event::branch, ways, splits ? 1 : 0, 0);
}

void CountingPass::reaches_barrier(Warp& warp, LaneMask lanes, const Block::Barrier& barrier) {
  const bool is_whole_warp = (warp.live() & ~barrier.gathering[warp.index()]) == 0;
  if (is_whole_warp && warp.statement().opcode != "wgmma") count(warp, Event::barrier, {lanes}, 0, 0);
}

void CountingPass::count(Warp& warp, Event event, const Request& request, unsigned cost, unsigned ideal) {
  Entry& entry = entries_[{site_of(warp), event}];
  Tally& tally = entry.tally;
  Tally::Example example{request, cost, ideal, warp.block().index(), warp.index(), requests_++};
  if (event < Event::branch) {
    const Array array = *array_near(warp.block(), request.addresses[first_lane(request.lanes)]);
    name_array(entry, array);
    example.array_start = array.start;
    example.array_bytes = array.bytes;
  }
  keep_step(tally.steps, example);
  // Of equally bad requests, the first warp's is the easiest to think through.
  const bool is_earlier_warp = warp.block().index() == tally.worst.block && warp.index() < tally.worst.warp;
  if (tally.requests == 0 || cost + tally.worst.ideal + (is_earlier_warp ? 1 : 0) > tally.worst.cost + ideal)
    tally.worst = example;
  ++tally.requests;
  tally.cost += cost;
  tally.ideal += ideal;
}

void CountingPass::name_array(Entry& entry, const Array& array) const {
  if (entry.tally.requests != 0) {
    if (array.start == entry.array_start) return;
    entry.tally.array = Tally::several_arrays;
    entry.tally.parameters.clear();
    return;
  }
  entry.array_start = array.start;
  entry.tally.array = array.name();
  for (unsigned index = 0; index < launch_.kernel->parameters.size(); ++index) {
    const Kernel::Parameter& parameter = launch_.kernel->parameters[index];
    Address pointer = 0;
    if (parameter.bytes == sizeof pointer)
      std::memcpy(&pointer, &launch_.parameters[parameter.offset], sizeof pointer);
    if (array.holds(pointer, 0)) entry.tally.parameters.push_back(index);
  }
}

KernelCounts CountingPass::finish() {
  for (const auto& [subject, entry] : entries_) counts_.tallies[subject] = entry.tally;

  // A few loads, such as one from a small table, cost too little to mention.
  constexpr uint64_t least_loads_for_each_warp = 8;
  const auto busiest =
      std::ranges::max_element(local_loads_, {}, [](const auto& each) { return each.second; });
  if (busiest != local_loads_.end() && busiest->second >= least_loads_for_each_warp * counts_.traced_warps)
    report().add({FindingKind::local_memory,
                  "An array in local memory",
                  {{busiest->first,
                    fmt::format("each warp loads from it {} times", busiest->second / counts_.traced_warps)}},
                  "Registers cannot be indexed. So an array whose index is not known at compile time lies in "
                  "local memory, which is as slow as global memory. Unroll the loop so that each index is a "
                  "constant, or keep the array in shared memory.",
                  Weight::note,
                  launch_.kernel->symbol});
  return std::move(counts_);
}

}  // namespace ladder::simulator::analysis
